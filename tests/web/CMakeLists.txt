hamlet_browser_test(site)
hamlet_browser_test(replay)
hamlet_browser_test(live)

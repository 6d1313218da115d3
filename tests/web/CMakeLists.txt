hamlet_browser_test(site)
hamlet_browser_test(replay)
hamlet_browser_test(live)
hamlet_browser_test(minds)

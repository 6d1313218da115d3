hamlet_browser_test(site)

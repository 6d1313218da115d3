hamlet_page(viewer)
hamlet_page(report)
hamlet_page(standings)
hamlet_page(host)

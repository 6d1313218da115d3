hamlet_python_test(broken_server)
hamlet_python_test(install)
hamlet_python_test(sdk)
hamlet_python_test(transports)

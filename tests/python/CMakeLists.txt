hamlet_python_test(install)
hamlet_python_test(sdk)

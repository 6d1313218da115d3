hamlet_python_test(help)
hamlet_python_test(package)
hamlet_python_test(prefix)
hamlet_python_test(sources)
# With HAMLET_FULL_TESTS it builds the whole product twice.
set_tests_properties(Python.sources PROPERTIES TIMEOUT 3600)
# Installing writes its manifest into the build folder.
set_tests_properties(Python.package Python.prefix PROPERTIES RESOURCE_LOCK installing)

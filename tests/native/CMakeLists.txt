hamlet_python_test(native)

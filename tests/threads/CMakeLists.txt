hamlet_python_test(threads)

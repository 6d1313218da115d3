hamlet_python_test(manual)
hamlet_python_test(protocol)
hamlet_python_test(references)
hamlet_python_test(terminal)

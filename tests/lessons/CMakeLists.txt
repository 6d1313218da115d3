hamlet_python_test(first_bot)
hamlet_python_test(grade)
hamlet_python_test(lessons)

hamlet_test(minds SOURCES simplex_test.cpp LIBRARIES hamlet::affect)

hamlet_python_test(simplex_town)

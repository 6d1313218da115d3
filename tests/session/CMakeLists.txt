hamlet_test(session
  SOURCES changed_map_test.cpp director_test.cpp match_test.cpp session_test.cpp
  LIBRARIES hamlet::run)
hamlet_python_test(outside_director)
hamlet_python_test(suspension)

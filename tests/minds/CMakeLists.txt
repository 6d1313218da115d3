hamlet_test(minds
  SOURCES focus_test.cpp simplex_test.cpp
  LIBRARIES hamlet::affect hamlet::attention)

hamlet_python_test(fire)
hamlet_python_test(simplex_town)

hamlet_benchmark(fire SOURCES fire_bench.cpp LIBRARIES hamlet::run)

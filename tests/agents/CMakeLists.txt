hamlet_test(affect
  SOURCES affect_bounds_test.cpp affect_command_test.cpp affect_test.cpp fsm_test.cpp
  LIBRARIES hamlet::affect hamlet::fsm)
add_dependencies(affect_tests hamlet)

hamlet_benchmark(alma SOURCES alma_bench.cpp LIBRARIES hamlet::affect)

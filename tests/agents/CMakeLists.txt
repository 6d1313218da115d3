hamlet_test(agents
  SOURCES
    affect_bounds_test.cpp affect_command_test.cpp affect_test.cpp coping_test.cpp focus_test.cpp
    focused_minds_test.cpp fsm_test.cpp simplex_test.cpp
  LIBRARIES hamlet::affect hamlet::attention hamlet::coping hamlet::fsm)
add_dependencies(agents_tests hamlet)

hamlet_benchmark(alma SOURCES alma_bench.cpp LIBRARIES hamlet::affect)
hamlet_python_test(python_minds)

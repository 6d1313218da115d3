hamlet_test(minds
  SOURCES clusters_test.cpp coping_test.cpp focus_test.cpp focused_minds_test.cpp shadows_test.cpp
          simplex_test.cpp
  LIBRARIES hamlet::affect hamlet::attention hamlet::bdi hamlet::coping hamlet::fsm
            hamlet::world)

hamlet_python_test(fire)
hamlet_python_test(school)
hamlet_python_test(simplex_town)

hamlet_benchmark(fire SOURCES fire_bench.cpp LIBRARIES hamlet::run)

hamlet_test(world
  SOURCES changing_map_test.cpp clusters_test.cpp doors_test.cpp movement_test.cpp paths_test.cpp
          rules_test.cpp senses_test.cpp shadows_test.cpp
  LIBRARIES hamlet::world)

hamlet_benchmark(change SOURCES change_bench.cpp LIBRARIES hamlet::world)
hamlet_benchmark(path SOURCES path_bench.cpp LIBRARIES hamlet::world)

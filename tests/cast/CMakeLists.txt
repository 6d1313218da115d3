# A library, so that it is optimised: the tests play many whole runs.
hamlet_library(cast_stories
  SOURCES stage.cpp story.cpp
  PUBLIC hamlet::cast
  PRIVATE hamlet::session)

hamlet_test(cast
  SOURCES mind_test.cpp settings_test.cpp telling_test.cpp town_test.cpp
  LIBRARIES hamlet::cast_stories hamlet::run)

hamlet_python_test(fire)
hamlet_python_test(quest)
hamlet_python_test(school)
hamlet_python_test(simplex_town)

hamlet_benchmark(cast SOURCES cast_bench.cpp LIBRARIES hamlet::cast_stories)
hamlet_benchmark(fire SOURCES fire_bench.cpp LIBRARIES hamlet::run)

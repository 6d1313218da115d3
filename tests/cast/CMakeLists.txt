hamlet_test(cast
  SOURCES mind_test.cpp settings_test.cpp mind_harness.cpp telling_test.cpp town_test.cpp
          understanding_test.cpp
  LIBRARIES hamlet::run)

hamlet_program(plain_townsperson SOURCES plain_townsperson.cpp LIBRARIES hamlet::cast hamlet::client)
hamlet_python_test(characters)
hamlet_python_test(drama)
hamlet_python_test(fire)
hamlet_python_test(large_cast)
hamlet_python_test(model)
hamlet_python_test(quest)
hamlet_python_test(school)
hamlet_python_test(simplex_town)
hamlet_python_test(stories)

hamlet_benchmark(cast SOURCES cast_bench.cpp LIBRARIES hamlet::built_in_cast)
hamlet_benchmark(fire SOURCES fire_bench.cpp LIBRARIES hamlet::run)

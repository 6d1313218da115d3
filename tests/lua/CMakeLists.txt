hamlet_test(lua SOURCES api_test.cpp sandbox_test.cpp state_test.cpp teams_test.cpp
  LIBRARIES hamlet::world)
target_include_directories(lua_tests SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
hamlet_python_test(games)

hamlet_benchmark(rules SOURCES rules_bench.cpp LIBRARIES hamlet::built_in_cast)

cmake_minimum_required(VERSION 3.25)
project(Hamlet VERSION 0.1.0 LANGUAGES C CXX)

option(HAMLET_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HAMLET_BUILD_BENCHMARKS "Build the benchmarks" ${HAMLET_BUILD_TESTS})
option(HAMLET_UNITY "Compile each target as one file" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/pages.cmake)

add_subdirectory(proto)
add_subdirectory(worlds)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(agents)
add_subdirectory(lab)
add_subdirectory(cli)

if(HAMLET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

hamlet_library(test_support
  SOURCES support/files.cpp support/process.cpp support/served.cpp
  PUBLIC hamlet::proto GTest::gmock)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
  "HAMLET_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HAMLET_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# The sanitizer presets build this target, and run the tests with the label `sanitize`: those in C++
# and these in Python. The others play many whole runs, which are twenty times slower there, or load
# the native library, which a plain Python cannot do once it is instrumented.
add_custom_target(sanitized_programs DEPENDS hamlet greeter)
set(sanitized_python_tests
    bad_network broken_server class_lists class_remote class_store class_worlds containers crafted
    crowd defaults doors files folders forgery hangup hostile hostile_api hostile_class hostile_grpc
    hostile_web hostile_websocket images js_sdk options outside_director protocol proxy release
    replacing seat secrecy sessions simulation site stored_tiled story suspension threads
    three_kinds tokens websocket)

# hamlet_test(name SOURCES ... LIBRARIES ...) makes the program name_tests.
function(hamlet_test name)
  hamlet_program(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE hamlet::test_support GTest::gmock_main)
  # Optimising GoogleTest's macros costs far more than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS sanitize)
  add_dependencies(sanitized_programs ${name}_tests)
endfunction()

add_test(NAME npm_packages COMMAND ${PROJECT_SOURCE_DIR}/tools/npm-packages)
set_tests_properties(npm_packages PROPERTIES FIXTURES_SETUP npm_packages)

# The system's own comes first, since that is the one that the packages of ./dev are for.
find_program(HAMLET_PYTHON python3 HINTS /usr/bin REQUIRED)
# Bots get the same one. Through a version manager's script, each would take twice the time.
cmake_path(GET HAMLET_PYTHON PARENT_PATH python_folder)
set(script_test_properties
    ENVIRONMENT HAMLET_PROGRAM=$<TARGET_FILE:hamlet>
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${python_folder})

# hamlet_browser_test(name) runs name_test.mjs, a file of node:test cases. See support/browser.mjs.
function(hamlet_browser_test name)
  add_test(NAME Browser.${name} COMMAND ${HAMLET_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.mjs)
  set_tests_properties(Browser.${name} PROPERTIES
    ${script_test_properties} FIXTURES_REQUIRED npm_packages)
endfunction()

# hamlet_python_test(name) runs name_test.py with pytest. See support/harness.py.
function(hamlet_python_test name)
  add_test(NAME Python.${name}
    COMMAND ${HAMLET_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Python.${name} PROPERTIES
    ${script_test_properties} SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
  if(name IN_LIST sanitized_python_tests)
    set_tests_properties(Python.${name} PROPERTIES LABELS sanitize)
  endif()
endfunction()

if(HAMLET_BUILD_BENCHMARKS)
  find_package(benchmark CONFIG REQUIRED)
  add_custom_target(benchmarks)
endif()

# hamlet_benchmark(name SOURCES ... LIBRARIES ...) makes the program name_bench. It is part of
# the target `benchmarks`, and not of `all`.
function(hamlet_benchmark name)
  if(HAMLET_BUILD_BENCHMARKS)
    hamlet_program(${name}_bench ${ARGN})
    target_link_libraries(${name}_bench PRIVATE benchmark::benchmark_main)
    set_target_properties(${name}_bench PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(benchmarks ${name}_bench)
  endif()
endfunction()

# Each folder with a CMakeLists.txt holds the tests of the source folder of its name.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

hamlet_test(e2e
  SOURCES conformance_test.cpp run_test.cpp serve_test.cpp
  LIBRARIES hamlet::client hamlet::run)
add_dependencies(e2e_tests hamlet greeter)

hamlet_python_test(hangup)

hamlet_test(record
  SOURCES recording_test.cpp
  LIBRARIES hamlet::record)
hamlet_python_test(crafted)
hamlet_python_test(defaults)
hamlet_python_test(fates)
hamlet_python_test(files)
hamlet_python_test(replay)

hamlet_benchmark(recording
  SOURCES recording_bench.cpp
  LIBRARIES hamlet::run hamlet::test_support)
if(HAMLET_BUILD_BENCHMARKS)
  configure_file(crafted_bench.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/crafted_bench @ONLY)
endif()

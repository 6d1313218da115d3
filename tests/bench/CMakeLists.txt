hamlet_benchmark(town SOURCES town_bench.cpp LIBRARIES hamlet::run hamlet::test_support)
hamlet_benchmark(crowd
  SOURCES crowd_bench.cpp crowd_endurance.cpp crowd_grpc.cpp crowd_sessions.cpp crowd_text.cpp
  LIBRARIES absl::synchronization hamlet::gamebots hamlet::protobuf hamlet::test_support hamlet_services)

if(HAMLET_BUILD_BENCHMARKS)
  # A link, by which it finds both the program and the town's files.
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/townspeople_bench.py
       ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/townspeople_bench SYMBOLIC)
endif()

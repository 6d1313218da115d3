foreach(name class_lists class_runs class_store class_remote class_worlds class_ladder)
  hamlet_python_test(${name})
endforeach()
hamlet_browser_test(class_pages)

hamlet_test(glicko SOURCES glicko_test.cpp LIBRARIES hamlet::classroom)

if(HAMLET_BUILD_BENCHMARKS)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/class_bench.mjs
       ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/class_bench SYMBOLIC)
endif()

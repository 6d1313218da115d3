hamlet_python_test(batch)
hamlet_python_test(report)
hamlet_python_test(slurm)
hamlet_python_test(town_study)
hamlet_browser_test(report_page)

if(HAMLET_BUILD_BENCHMARKS)
  configure_file(lab_bench.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lab_bench COPYONLY)
endif()

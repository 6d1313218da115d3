hamlet_python_test(rl)
hamlet_python_test(training)

# ./dev makes this Python, with what requirements.txt lists.
if(NOT HAMLET_RL_PYTHON)
  set(HAMLET_RL_PYTHON $ENV{HOME}/.cache/hamlet/venv/bin/python)
endif()
set(HAMLET_PYTHON ${HAMLET_RL_PYTHON})
hamlet_python_test(gymnasium)
hamlet_python_test(pettingzoo)

if(HAMLET_BUILD_BENCHMARKS)
  configure_file(learning_bench.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/learning_bench @ONLY)
endif()

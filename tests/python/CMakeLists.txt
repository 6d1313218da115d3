hamlet_python_test(broken_server)
hamlet_python_test(install)
hamlet_python_test(rl)
hamlet_python_test(sdk)
hamlet_python_test(transports)

# Debian has neither package; ./dev brings Gymnasium from conda-forge if it can.
find_program(HAMLET_RL_PYTHON python PATHS $ENV{HOME}/.cache/hamlet/conda/bin NO_DEFAULT_PATH)
if(HAMLET_RL_PYTHON)
  set(HAMLET_PYTHON ${HAMLET_RL_PYTHON})
endif()
hamlet_python_test(gymnasium)
hamlet_python_test(pettingzoo)

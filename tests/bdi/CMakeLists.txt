hamlet_test(bdi SOURCES agent_test.cpp appraiser_test.cpp LIBRARIES hamlet::appraisal)

hamlet_python_test(agentspeak)
hamlet_python_test(seat)

hamlet_test(remote
  SOURCES access_test.cpp background_thread_test.cpp network_test.cpp
  LIBRARIES hamlet::net)

hamlet_python_test(bad_network)
hamlet_python_test(crowd)
hamlet_python_test(mistakes)
hamlet_python_test(namespaces)
hamlet_python_test(patience)
hamlet_python_test(proxy)
hamlet_python_test(seats)
hamlet_python_test(websocket)
set_tests_properties(Python.patience PROPERTIES TIMEOUT 600)

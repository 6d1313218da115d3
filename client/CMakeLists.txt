hamlet_library(bot
  SOURCES driver.cpp memory.cpp proposals.cpp reporter.cpp turn.cpp
  PUBLIC hamlet::proto)

hamlet_library(client
  SOURCES client.cpp net/connection.cpp net/grpc_connection.cpp net/text_connection.cpp run.cpp
  PUBLIC hamlet::bot
  PRIVATE hamlet::gamebots hamlet::protobuf hamlet_asio hamlet_services)

hamlet_program(greeter SOURCES examples/greeter.cpp LIBRARIES hamlet::client)

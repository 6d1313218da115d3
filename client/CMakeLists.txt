hamlet_library(bot
  SOURCES driver.cpp memory.cpp proposals.cpp reporter.cpp turn.cpp
  PUBLIC hamlet::proto)

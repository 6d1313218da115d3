hamlet_library(proto
  SOURCES attributes.cpp chat.cpp files.cpp limits.cpp loss.cpp space.cpp text.cpp)

hamlet_library(proto SOURCES files.cpp text.cpp)

hamlet_test(record
  SOURCES recording_test.cpp
  LIBRARIES hamlet::record)

hamlet_test(cast SOURCES mind_test.cpp stage.cpp LIBRARIES hamlet::cast)

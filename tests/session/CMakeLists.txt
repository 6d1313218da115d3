hamlet_test(session SOURCES session_test.cpp LIBRARIES hamlet::session)

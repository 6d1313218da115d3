include_directories(SYSTEM ${LUA_INCLUDE_DIR})

# The entry is here only so that every build compiles it.
hamlet_test(fuzz SOURCES entry.cpp fuzz_test.cpp target.cpp)
target_compile_definitions(fuzz_tests PRIVATE HAMLET_FUZZ_TARGET=kChat)

# fuzz_target(name Constant SOURCES ... LIBRARIES ...) makes the program name_fuzzer, if
# HAMLET_FUZZ is on. In any build it adds the target to fuzz_tests.
function(fuzz_target name constant)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  target_sources(fuzz_tests PRIVATE ${arg_SOURCES})
  target_link_libraries(fuzz_tests PRIVATE ${arg_LIBRARIES})
  if(HAMLET_FUZZ)
    hamlet_program(${name}_fuzzer
      SOURCES ${arg_SOURCES} entry.cpp target.cpp
      LIBRARIES ${arg_LIBRARIES} hamlet::test_support)
    target_compile_definitions(${name}_fuzzer PRIVATE HAMLET_FUZZ_TARGET=${constant})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

fuzz_target(agentspeak kAgentSpeak SOURCES agentspeak.cpp LIBRARIES hamlet::bdi)
fuzz_target(chat kChat SOURCES chat.cpp)
fuzz_target(maps kMaps SOURCES maps.cpp LIBRARIES hamlet::worlds)
fuzz_target(recording kRecording SOURCES recording.cpp LIBRARIES hamlet::record hamlet::protobuf)
fuzz_target(protocol kProtocol
  SOURCES ports.cpp protocol.cpp
  LIBRARIES hamlet::gamebots hamlet::log hamlet::dialects hamlet::host hamlet::protobuf)
fuzz_target(scripts kScripts SOURCES scripts.cpp LIBRARIES hamlet::world)
fuzz_target(worlds kWorlds SOURCES worlds.cpp LIBRARIES hamlet::built_in_cast)

hamlet_library(proto
  SOURCES attributes.cpp chat.cpp limits.cpp loss.cpp space.cpp terrain.cpp
  PUBLIC hamlet::base)

hamlet_library(gamebots
  SOURCES
    gamebots/agent_lines.cpp
    gamebots/command_lines.cpp
    gamebots/line.cpp
    gamebots/line_writer.cpp
    gamebots/server_lines.cpp
  PUBLIC hamlet::proto)

if(NOT HAMLET_BUILD_CLIENT AND NOT HAMLET_HAS_ENGINE)
  return()
endif()

# Generated code keeps to its own targets, away from our warnings.
add_library(hamlet_messages STATIC
  hamlet/v1/control.proto
  hamlet/v1/intervention.proto
  hamlet/v1/recording.proto
  hamlet/v1/report.proto
  hamlet/v1/session.proto
  hamlet/v1/world.proto)
protobuf_generate(TARGET hamlet_messages LANGUAGE cpp IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(hamlet_messages SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(hamlet_messages PUBLIC protobuf::libprotobuf)

hamlet_library(protobuf
  SOURCES protobuf.cpp protobuf_batches.cpp protobuf_commands.cpp
  PUBLIC hamlet::proto hamlet_messages)

if(NOT HAMLET_BUILD_CLIENT)
  return()
endif()

add_library(hamlet_services STATIC hamlet/v1/control.proto hamlet/v1/session.proto)
protobuf_generate(TARGET hamlet_services LANGUAGE grpc IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR}
  GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN "protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
target_link_libraries(hamlet_services PUBLIC hamlet_messages gRPC::grpc++)

set(health_sources grpc/health/v1/health.pb.cc grpc/health/v1/health.grpc.pb.cc)
add_custom_command(
  OUTPUT ${health_sources} grpc/health/v1/health.pb.h grpc/health/v1/health.grpc.pb.h
  COMMAND protobuf::protoc --cpp_out=. --grpc_out=. -I${CMAKE_CURRENT_SOURCE_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> grpc/health/v1/health.proto
  DEPENDS grpc/health/v1/health.proto
  VERBATIM)
add_library(hamlet_health STATIC ${health_sources})
target_include_directories(hamlet_health SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hamlet_health PUBLIC protobuf::libprotobuf gRPC::grpc++)

set_target_properties(hamlet_services hamlet_health PROPERTIES UNITY_BUILD ${HAMLET_UNITY})

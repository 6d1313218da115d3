hamlet_library(net
  SOURCES
    admission/acceptor.cpp
    admission/access.cpp
    admission/address.cpp
    admission/admission.cpp
    admission/background_thread.cpp
    admission/cpu_budget.cpp
    admission/event_loop.cpp
    admission/guesses.cpp
    admission/metrics.cpp
    admission/waiting_room.cpp
    lines/line_server.cpp
    lines/poller.cpp
    lines/websocket_codec.cpp
    session/agent_connection.cpp
    session/clock.cpp
    session/control_service.cpp
    session/session_runner.cpp
    http/http_server.cpp
    http/visit.cpp
  PUBLIC hamlet::process hamlet::session
  PRIVATE hamlet::gamebots hamlet::log hamlet_asio)

hamlet_library(dialects
  SOURCES
    classic/bot.cpp
    classic/lines.cpp
    classic/lobby.cpp
    classic/nav_graph.cpp
    classic/control_and_observer.cpp
    classic/pilot.cpp
    classic/probes.cpp
    classic/settings.cpp
    native/bots.cpp
    native/control_and_observer.cpp
  PUBLIC hamlet::net
  PRIVATE hamlet::gamebots hamlet::log)

hamlet_library(grpc_gateway
  SOURCES
    grpc/agent.cpp
    grpc/connections.cpp
    grpc/control_calls.cpp
    grpc/gateway.cpp
    grpc/health.cpp
    grpc/limits.cpp
    grpc/listener.cpp
    grpc/pump.cpp
    grpc/sockets.cpp
    grpc/stream.cpp
  PUBLIC hamlet::net
  PRIVATE
    hamlet::log hamlet::protobuf
    absl::synchronization hamlet_asio hamlet_health OpenSSL::Crypto hamlet_services gRPC::grpc++_reflection)
# Its <linux/tcp.h> clashes with the <netinet/tcp.h> that Asio includes.
set_source_files_properties(grpc/sockets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_link_libraries(hamlet_grpc_gateway PRIVATE absl::log_initialize absl::log_sink_registry)
endif()

hamlet_library(server
  SOURCES
    host/host.cpp
    host/server.cpp
    host/session_directory.cpp
    host/text_ports.cpp
    viewer/archive.cpp
    viewer/branches.cpp
    viewer/known_maps.cpp
    viewer/live.cpp
    viewer/live_archive.cpp
    viewer/page_connection.cpp
    viewer/page_data.cpp
    viewer/perceived.cpp
    viewer/site.cpp
    viewer/trails.cpp
    viewer/transcript.cpp
  PUBLIC hamlet::causes hamlet::net hamlet::record hamlet::story hamlet::viewer_page
  PRIVATE
    hamlet::dialects hamlet::gamebots hamlet::grpc_gateway hamlet::log absl::strings
    nlohmann_json::nlohmann_json)

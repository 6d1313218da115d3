# The minds need fmt alone.
find_package(fmt CONFIG REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  # Otherwise its core.h no longer declares fmt::format.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

if(HAMLET_BUILD_CLIENT)
  find_package(Threads REQUIRED)
  find_package(OpenSSL REQUIRED)
  # gRPC goes first, since it may bring the Protocol Buffers that it was built with.
  find_package(gRPC CONFIG REQUIRED)
  if(NOT TARGET protobuf::libprotobuf OR NOT COMMAND protobuf_generate)
    find_package(Protobuf REQUIRED)
  endif()

  # Asio and Beast are headers alone. The code names the first `asio`, through base/asio.h.
  find_package(Boost 1.74 CONFIG REQUIRED)
  add_library(hamlet_asio INTERFACE)
  target_compile_definitions(hamlet_asio INTERFACE
    BOOST_ASIO_DISABLE_CO_AWAIT BOOST_ASIO_DISABLE_CONCEPTS BOOST_BEAST_USE_STD_STRING_VIEW)
  target_link_libraries(hamlet_asio INTERFACE Boost::headers Threads::Threads)
endif()

# Without the server, the reader of world files and the engine are built only if their
# dependencies are found.
set(need QUIET)
if(HAMLET_BUILD_SERVER)
  set(need REQUIRED)
endif()
set(world_packages absl CURL nlohmann_json pugixml Threads tomlplusplus ZLIB zstd)
set(HAMLET_ENGINE_PACKAGES ${world_packages} OpenSSL spdlog)
set(HAMLET_HAS_WORLDS ON)
set(HAMLET_HAS_ENGINE ON)
foreach(package ${HAMLET_ENGINE_PACKAGES})
  find_package(${package} ${need})
  if(NOT ${package}_FOUND)
    set(HAMLET_HAS_ENGINE OFF)
    if(package IN_LIST world_packages)
      set(HAMLET_HAS_WORLDS OFF)
    endif()
  endif()
endforeach()
# Exactly, since a script must give the same results everywhere.
find_package(Lua 5.4 EXACT ${need})
if(NOT Lua_FOUND)
  set(HAMLET_HAS_ENGINE OFF)
endif()
if(HAMLET_HAS_ENGINE AND NOT HAMLET_BUILD_CLIENT)
  find_package(Threads REQUIRED)
  # Newer Protocol Buffers link Abseil, which only their own package knows.
  find_package(Protobuf CONFIG QUIET)
  if(NOT TARGET protobuf::protoc)
    find_package(Protobuf QUIET)
  endif()
  if(NOT TARGET protobuf::protoc)
    set(HAMLET_HAS_ENGINE OFF)
  endif()
endif()

if(HAMLET_BUILD_SERVER)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp>=2.5)
  pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
  pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
endif()

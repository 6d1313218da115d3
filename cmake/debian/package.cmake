# `cpack` in the build folder makes one Debian package of all the components.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME hamlet)
set(CPACK_PACKAGE_CONTACT "The Hamlet authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "networked world for agents with minds")
set(CPACK_PACKAGE_DESCRIPTION [[
A GameBots-style server with its browser viewer, recordings and analysis,
a graded course, SDKs for C++, Python and JavaScript, and libraries of
emotions, state machines and AgentSpeak.]])
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the program's own libraries: the sandbox, Python for the course, and what builds a C++ bot.
# gRPC's CMake package refuses to load without its compiler plugins.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, python3 (>= 3.9), g++, libfmt-dev, libgrpc++-dev, \
libcurl4-openssl-dev | libcurl-dev, \
libprotobuf-dev, libpugixml-dev, libssl-dev, libtomlplusplus-dev, libzstd-dev, \
protobuf-compiler-grpc")
# JavaScript bots, Python's other transports and its learning, and what links the engine's library.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nodejs (>= 18.19), \
python3-grpcio, python3-numpy, python3-protobuf, python3-websocket, \
libabsl-dev, liblua5.4-dev, libspdlog-dev, nlohmann-json3-dev, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, python3-pandas, slurm-client, www-browser")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Where Debian looks for the licence.
hamlet_install_link(LICENSE ${doc_dir} copyright runtime)

include(CPack)

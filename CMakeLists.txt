cmake_minimum_required(VERSION 3.25)

# The one version number stands where pip, which runs no CMake, can read it too.
set(version_file ${CMAKE_CURRENT_SOURCE_DIR}/client/python/hamlet/version.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_file})
file(STRINGS ${version_file} version REGEX "^__version__")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Hamlet VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "A networked world for agents with minds")

include(CMakeDependentOption)
option(HAMLET_BUILD_SERVER "Build the hamlet program" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(HAMLET_BUILD_CLIENT "Build hamlet::client, which needs gRPC" ON
                       "NOT HAMLET_BUILD_SERVER" ON)
cmake_dependent_option(HAMLET_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
                       HAMLET_BUILD_SERVER OFF)
option(HAMLET_BUILD_BENCHMARKS "Build the benchmarks" ${HAMLET_BUILD_TESTS})
option(HAMLET_INSTALL "Make the rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(HAMLET_UNITY "Compile each target as one file" ON)
option(HAMLET_FUZZ "Build the libFuzzer programs, which needs Clang" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/public_api.cmake)

# A project that includes Hamlet builds only the libraries that it links.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT HAMLET_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
add_subdirectory(base ${on_demand})
add_subdirectory(proto ${on_demand})
add_subdirectory(client ${on_demand})
if(HAMLET_HAS_WORLDS)
  add_subdirectory(engine ${on_demand})
endif()
add_subdirectory(agents ${on_demand})
if(HAMLET_HAS_ENGINE)
  add_subdirectory(lab ${on_demand})
endif()
if(HAMLET_BUILD_SERVER)
  include(cmake/pages.cmake)
  add_subdirectory(web)
  add_subdirectory(server)
  add_subdirectory(teach)
  add_subdirectory(cli)
  add_subdirectory(native)
  include(cmake/kit.cmake)
  include(cmake/optimisation.cmake)
endif()

if(HAMLET_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/layers.cmake)
endif()

if(HAMLET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

hamlet_library(course
  SOURCES
    grader/grader.cpp
    grader/judge.cpp
    grader/lesson.cpp
    grader/moments.cpp
    grader/program.cpp
    grader/tournament.cpp
    grader/trial.cpp
  PUBLIC hamlet::batch
  PRIVATE pugixml::pugixml)

# What the program finds at ../share/hamlet: the lessons, the Python SDK, the reference bots, and
# the command that builds a C++ bot against this build's SDK, a word a line.
set(share ${PROJECT_BINARY_DIR}/share/hamlet)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${share}/lessons SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/client/python ${share}/python SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/worlds/gather ${share}/gather SYMBOLIC)
file(CREATE_LINK ${HAMLET_INCLUDE_DIR} ${share}/include SYMBOLIC)
pkg_check_modules(bot_needs REQUIRED QUIET grpc++ protobuf fmt openssl)
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
# Libraries that were built with sanitizers link only with them. Optimising is left out, for speed.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL "-f[^ ]*sanitize[^ ]*" sanitizers "${CMAKE_CXX_FLAGS_${build_type}}")
list(APPEND flags ${sanitizers})
get_directory_property(link_options LINK_OPTIONS)
set(compile ${CMAKE_CXX_COMPILER} -std=c++20 -g -Wall -ffp-contract=off -D_GLIBCXX_ASSERTIONS
            ${flags} -I${HAMLET_INCLUDE_DIR} SOURCE ${link_options})
foreach(library client bot gamebots protobuf proto services messages)
  list(APPEND compile $<TARGET_FILE:hamlet_${library}>)
endforeach()
list(APPEND compile ${bot_needs_LDFLAGS} -pthread)
list(JOIN compile "\n" compile)
file(GENERATE OUTPUT ${share}/compile.txt CONTENT "${compile}\n")

# For the tests and the linter, every C++ bot of the course is also compiled in one file, each in
# a namespace of its own: `course_bots lessons/02-steer/starter.cpp` plays that one.
if(HAMLET_BUILD_TESTS)
  file(GLOB bots CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       [0-9]*/*.cpp ${PROJECT_SOURCE_DIR}/cli/templates/cpp/*.cpp)
  set(headers "#include <string_view>")
  foreach(bot ${bots})
    set(path ${PROJECT_SOURCE_DIR}/${bot})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(STRINGS ${path} includes REGEX "^#include")
    list(APPEND headers ${includes})
    string(MAKE_C_IDENTIFIER ${bot} space)
    string(APPEND bodies "namespace ${space} {\n#include \"${path}\"  // NOLINT\n}\n")
    string(APPEND calls "  if (bot == \"${bot}\") return start(${space}::main, argc - 1, argv + 1);\n")
  endforeach()
  list(REMOVE_DUPLICATES headers)
  list(JOIN headers "\n" headers)
  configure_file(course_bots.cxx.in unity_bots.cxx @ONLY)
  hamlet_program(course_bots
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/unity_bots.cxx LIBRARIES hamlet::client)
  set_target_properties(course_bots PROPERTIES UNITY_BUILD OFF)
  # A starter holds things for the student to use.
  target_compile_options(course_bots PRIVATE -O0 -Wno-unused)
endif()

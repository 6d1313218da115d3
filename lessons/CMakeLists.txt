hamlet_library(course
  SOURCES
    grader/grader.cpp
    grader/judge.cpp
    grader/lesson.cpp
    grader/moments.cpp
    grader/parallel.cpp
    grader/program.cpp
    grader/results.cpp
    grader/roster.cpp
    grader/standings.cpp
    grader/tournament.cpp
    grader/trial.cpp
  PUBLIC hamlet::output hamlet::run
  PRIVATE hamlet::analysis pugixml::pugixml)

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

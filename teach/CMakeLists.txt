hamlet_library(sandbox_request
  SOURCES sandbox/request.cpp
  PRIVATE nlohmann_json::nlohmann_json)

# A program of its own, with few libraries, since it starts once for each bot and seed.
hamlet_program(hamlet-sandbox
  SOURCES
    sandbox/launcher/call_broker.cpp
    sandbox/launcher/call_filter.cpp
    sandbox/launcher/landlock.cpp
    sandbox/launcher/main.cpp
    sandbox/launcher/orphans.cpp
    sandbox/launcher/privileges.cpp
    sandbox/launcher/seat_port.cpp
    sandbox/launcher/usage_monitor.cpp
    sandbox/launcher/workspace.cpp
  LIBRARIES hamlet::sandbox_request PkgConfig::seccomp)
set_target_properties(hamlet-sandbox PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/hamlet)

hamlet_library(sandbox
  SOURCES sandbox/sandbox.cpp sandbox/toolchain.cpp sandbox/view.cpp
  PUBLIC hamlet::process hamlet::sandbox_request
  PRIVATE hamlet::output hamlet::proto)
add_dependencies(hamlet_sandbox hamlet-sandbox)

hamlet_library(submissions
  SOURCES grader/kit.cpp grader/own_files.cpp grader/program.cpp grader/submission.cpp
  PUBLIC hamlet::sandbox
  PRIVATE hamlet::output hamlet::proto)

hamlet_library(course
  SOURCES
    grader/feedback.cpp
    grader/grader.cpp
    grader/judge.cpp
    grader/lesson.cpp
    grader/moments.cpp
    grader/prints.cpp
    grader/result_folder.cpp
    grader/roster.cpp
    grader/trial.cpp
    grader/trial_monitor.cpp
  PUBLIC hamlet::causes hamlet::jobs hamlet::output hamlet::run hamlet::submissions
  PRIVATE hamlet::analysis absl::strings pugixml::pugixml)

hamlet_library(standings
  SOURCES tournament/schedule.cpp tournament/standings.cpp tournament/swiss.cpp
  PRIVATE hamlet::statistics)

hamlet_library(tournament
  SOURCES
    tournament/game.cpp
    tournament/ledger.cpp
    tournament/match.cpp
    tournament/plan.cpp
    tournament/tables.cpp
    tournament/tournament.cpp
  PUBLIC hamlet::batch hamlet::course hamlet::standings
  PRIVATE hamlet::replay hamlet::standings_page absl::strings)

hamlet_library(classroom
  SOURCES
    classroom/classroom.cpp
    classroom/play/glicko.cpp
    classroom/play/job.cpp
    classroom/play/job_queue.cpp
    classroom/play/ladders.cpp
    classroom/play/remote_runs.cpp
    classroom/play/sandboxed_runs.cpp
    classroom/play/shared_world.cpp
    classroom/play/visitors.cpp
    classroom/site/call.cpp
    classroom/site/class_site.cpp
    classroom/site/game_routes.cpp
    classroom/site/lesson_routes.cpp
    classroom/site/manual_site.cpp
    classroom/site/results.cpp
    classroom/site/run_routes.cpp
    classroom/site/teacher_routes.cpp
    classroom/store/activities.cpp
    classroom/store/class_list.cpp
    classroom/store/database.cpp
    classroom/store/list_matching.cpp
    classroom/store/mark_sheets.cpp
    classroom/store/names.cpp
    classroom/store/released_folder.cpp
    classroom/store/runs.cpp
    classroom/store/schema.cpp
    classroom/store/students.cpp
    classroom/store/token_sheet.cpp
    classroom/store/users.cpp
  PUBLIC hamlet::host hamlet::replay hamlet::tournament
  PRIVATE hamlet::class_page hamlet::viewer_page absl::strings PkgConfig::sqlite PkgConfig::utf8proc)

# For the tests and the linter, every C++ bot of the course is also compiled in one file, each in
# a namespace of its own: `course_bots lessons/02-steer/starter.cpp` plays that one.
if(HAMLET_BUILD_TESTS)
  file(GLOB bots CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/lessons/[0-9]*/*.cpp ${PROJECT_SOURCE_DIR}/cli/templates/cpp/*.cpp)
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

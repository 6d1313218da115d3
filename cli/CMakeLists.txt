# What `hamlet new` copies: a folder under templates/ for each kind of thing.
set(templates ${CMAKE_CURRENT_SOURCE_DIR}/templates)
file(GLOB_RECURSE template_files CONFIGURE_DEPENDS RELATIVE ${templates} ${templates}/*)
list(TRANSFORM template_files PREPEND ${templates}/ OUTPUT_VARIABLE template_paths)
add_custom_command(
  OUTPUT template_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${templates} "-DFILES=${template_files}"
          -DHEADER=cli/templates.h -DFUNCTION=hamlet::cli::template_files
          -DOUTPUT=template_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${template_paths} ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  VERBATIM)

hamlet_library(cli
  SOURCES
    affect_command.cpp
    affect_inputs.cpp
    agent_command.cpp
    asl_command.cpp
    batch_command.cpp
    bot_command.cpp
    browser.cpp
    check_command.cpp
    class_command.cpp
    command_line.cpp
    contradictions.cpp
    diff_command.cpp
    export_command.cpp
    find_command.cpp
    grade_command.cpp
    host_command.cpp
    lessons_command.cpp
    manual_command.cpp
    new_command.cpp
    path_command.cpp
    replay_command.cpp
    report_command.cpp
    run_command.cpp
    shared_options.cpp
    student_code.cpp
    tournament_command.cpp
    watching.cpp
    ways_in.cpp
    whatif_command.cpp
    why_command.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/template_files.cpp
  PRIVATE
    hamlet::affect
    hamlet::asl
    hamlet::batch
    hamlet::classroom
    hamlet::client
    hamlet::course
    hamlet::export
    hamlet::host
    hamlet::questions
    hamlet::replay
    hamlet::report
    hamlet::run
    hamlet::tournament
    absl::strings
    CLI11::CLI11
    CURL::libcurl)

hamlet_program(hamlet SOURCES main.cpp LIBRARIES hamlet::cli)
add_dependencies(hamlet hamlet_manual)

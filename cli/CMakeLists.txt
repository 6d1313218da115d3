hamlet_program(hamlet
  SOURCES
    affect_command.cpp
    affect_inputs.cpp
    agent_command.cpp
    asl_command.cpp
    batch_command.cpp
    command_line.cpp
    main.cpp
    replay_command.cpp
    run_command.cpp
    session_options.cpp
  LIBRARIES
    hamlet::affect
    hamlet::asl
    hamlet::batch
    hamlet::client
    hamlet::replay
    hamlet::run
    ${CSV_LIBRARY}
    CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS HAMLET_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time worth optimising, and optimising CLI11 takes a lot.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

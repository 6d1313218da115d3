hamlet_library(built_in_cast
  SOURCES
    analysis_spec/match.cpp
    analysis_spec/spec.cpp
    learning/coding_spec.cpp
    run/built_in_cast.cpp
    run/loaded_world.cpp
    run/references.cpp
  PUBLIC hamlet::cast hamlet::engine hamlet::story hamlet::world)

if(NOT HAMLET_BUILD_SERVER)
  return()
endif()

hamlet_library(learning
  SOURCES learning/coding.cpp learning/environment.cpp learning/vector_environment.cpp
  PUBLIC hamlet::built_in_cast Threads::Threads)

hamlet_library(run
  SOURCES
    run/json.cpp
    run/option_values.cpp
    run/plan.cpp
    run/players.cpp
    run/run.cpp
    run/seat_programs.cpp
    run/story.cpp
  PUBLIC
    hamlet::asl hamlet::log hamlet::process hamlet::built_in_cast hamlet::record
    hamlet::server nlohmann_json::nlohmann_json)

hamlet_library(replay
  SOURCES
    replay/changes.cpp
    replay/diff.cpp
    replay/events.cpp
    replay/fork.cpp
    replay/model_answers.cpp
    replay/page_branches.cpp
    replay/recorded_messages.cpp
    replay/recorded_players.cpp
    replay/relived_past.cpp
    replay/resimulator.cpp
    replay/agent_replay.cpp
    replay/replay.cpp
    replay/viewing.cpp
  PUBLIC hamlet::run
  PRIVATE hamlet::gamebots hamlet::output absl::strings ZLIB::ZLIB)

hamlet_library(host
  SOURCES
    host/host_site.cpp
    host/session_folder.cpp
    host/session_request.cpp
    host/sessions.cpp
    host/world_catalog.cpp
  PUBLIC hamlet::output hamlet::run
  PRIVATE hamlet::host_page hamlet::replay absl::strings OpenSSL::Crypto)

hamlet_library(batch
  SOURCES
    batch/contradictions.cpp
    batch/figures.cpp
    batch/folder.cpp
    batch/ledger.cpp
    batch/plan.cpp
    batch/programs.cpp
    batch/run_list.cpp
    batch/runs_table.cpp
    batch/workers.cpp
    batch/world_copy.cpp
  PUBLIC hamlet::jobs hamlet::output hamlet::run
  PRIVATE absl::strings)

hamlet_library(export
  SOURCES
    export/export.cpp
    export/learned.cpp
    export/sqlite_writer.cpp
    export/tables.cpp
    export/text_writers.cpp
  PUBLIC hamlet::batch
  PRIVATE hamlet::replay absl::strings PkgConfig::sqlite)

hamlet_library(questions
  SOURCES
    questions/continuations.cpp
    questions/find.cpp
    questions/search.cpp
    questions/spelling.cpp
    questions/whatif.cpp
    questions/whatif_scope.cpp
  PUBLIC hamlet::batch hamlet::causes hamlet::replay hamlet::statistics)

hamlet_library(analysis
  SOURCES
    analysis/findings.cpp
    analysis/history.cpp
    analysis/scenes.cpp
    analysis/society.cpp
    analysis/survey.cpp
    analysis/zeros.cpp
  PUBLIC hamlet::batch hamlet::statistics)

hamlet_library(report
  SOURCES
    report/differences.cpp
    report/map_tables.cpp
    report/report.cpp
    report/society_tables.cpp
    report/story_tables.cpp
    report/survey_tables.cpp
    report/table.cpp
    report/writers.cpp
  PUBLIC hamlet::analysis
  PRIVATE hamlet::report_page)

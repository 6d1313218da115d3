hamlet_library(run
  SOURCES
    run/child.cpp
    run/json.cpp
    run/production.cpp
    run/run.cpp
    run/story.cpp
    run/story_style.cpp
  PUBLIC
    hamlet::bot hamlet::cast hamlet::log hamlet::net hamlet::record nlohmann_json::nlohmann_json)

hamlet_library(replay
  SOURCES replay/export.cpp replay/replay.cpp
  PUBLIC hamlet::run
  PRIVATE ${CSV_LIBRARY})

# The worlds are built into the program, so that their names work from any directory.
set(worlds ${PROJECT_SOURCE_DIR}/worlds)
file(GLOB_RECURSE world_files CONFIGURE_DEPENDS RELATIVE ${worlds} ${worlds}/*)
list(FILTER world_files INCLUDE REGEX "/[^.][^/]*[^~]$")
list(TRANSFORM world_files PREPEND ${worlds}/ OUTPUT_VARIABLE world_paths)
add_custom_command(
  OUTPUT built_in_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${worlds} "-DFILES=${world_files}"
          -DHEADER=engine/loader/built_in.h -DFUNCTION=hamlet::built_in_world_files
          -DOUTPUT=built_in_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${world_paths} ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  VERBATIM)

hamlet_library(worlds
  SOURCES
    loader/counted_cast.cpp
    loader/course_maps.cpp
    loader/directions.cpp
    loader/doors.cpp
    loader/faults.cpp
    loader/foreign_maps.cpp
    loader/images.cpp
    loader/layout.cpp
    loader/looks.cpp
    loader/map_file.cpp
    loader/network_spec.cpp
    loader/overrides.cpp
    loader/place_index.cpp
    loader/reader.cpp
    loader/regions.cpp
    loader/scenario.cpp
    loader/script_words.cpp
    loader/settings.cpp
    loader/source.cpp
    loader/teams.cpp
    loader/text_map.cpp
    loader/text_rows.cpp
    loader/tiled/document.cpp
    loader/tiled/importer.cpp
    loader/tiled/labels.cpp
    loader/tiled/objects.cpp
    loader/tiled/outline.cpp
    loader/tiled/painter.cpp
    loader/tiled/raster.cpp
    loader/tiled/tile.cpp
    loader/tiled/tile_data.cpp
    loader/tiled/tilesets.cpp
    loader/time_range.cpp
    loader/world_spec.cpp
    match/moment.cpp
    match/pattern.cpp
    match/text_pattern.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp
  PUBLIC hamlet::proto
  PRIVATE
    absl::strings
    nlohmann_json::nlohmann_json
    pugixml::pugixml
    tomlplusplus::tomlplusplus
    ZLIB::ZLIB
    zstd::libzstd_shared)

if(NOT HAMLET_HAS_ENGINE)
  return()
endif()

add_custom_command(
  OUTPUT prelude.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/world/lua -DFILES=prelude.lua
          -DHEADER=engine/world/lua/prelude.h -DFUNCTION=hamlet::lua::prelude_files
          -DOUTPUT=prelude.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS world/lua/prelude.lua ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  VERBATIM)

hamlet_library(world
  SOURCES
    world/angles.cpp
    world/change_index.cpp
    world/display.cpp
    world/interventions.cpp
    world/items.cpp
    world/jump_table.cpp
    world/known_map.cpp
    world/lua/agent_api.cpp
    world/lua/api.cpp
    world/lua/binding.cpp
    world/lua/budget.cpp
    world/lua/constants.cpp
    world/lua/interpreter.cpp
    world/lua/library.cpp
    world/lua/memory.cpp
    world/lua/script_module.cpp
    world/lua/settings.cpp
    world/lua/stack.cpp
    world/lua/world_api.cpp
    world/movement.cpp
    world/neighbourhood.cpp
    world/path_search.cpp
    world/perception.cpp
    world/planning_maps.cpp
    world/referee.cpp
    world/rules/clusters.cpp
    world/rules/doors.cpp
    world/rules/fire.cpp
    world/rules/modules.cpp
    world/rules/quest.cpp
    world/rules/school.cpp
    world/rules/scoring.cpp
    world/rules/shadows.cpp
    world/rules/teams.cpp
    world/sight.cpp
    world/state.cpp
    world/strides.cpp
    world/tick.cpp
    world/trial_run.cpp
    world/world.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp
  PUBLIC hamlet::proto hamlet::worlds
  PRIVATE ${LUA_LIBRARIES})
target_include_directories(hamlet_world SYSTEM PRIVATE ${LUA_INCLUDE_DIR})

hamlet_library(session
  SOURCES
    session/director.cpp
    session/mailbox.cpp
    session/network.cpp
    session/seats.cpp
    session/session.cpp
    session/simulation.cpp
    session/tally.cpp
  PUBLIC hamlet::world
  PRIVATE OpenSSL::Crypto)

hamlet_library(story
  SOURCES
    story/editor.cpp
    story/narrator.cpp
    story/phrase.cpp
    story/retelling.cpp
    story/style.cpp
    story/wording.cpp
  PUBLIC hamlet::world)

hamlet_library(record
  SOURCES
    record/blocks.cpp
    record/budget.cpp
    record/cost.cpp
    record/keyframe.cpp
    record/payloads.cpp
    record/recorder.cpp
    record/recording.cpp
    record/recording_file.cpp
    record/scene.cpp
  PUBLIC hamlet::session
  PRIVATE hamlet::log hamlet::protobuf Threads::Threads ZLIB::ZLIB zstd::libzstd_shared)

hamlet_library(causes
  SOURCES
    questions/feeling_moves.cpp
    questions/moment_reader.cpp
    questions/cause_index.cpp
    questions/trail.cpp
    questions/wording.cpp
  PUBLIC hamlet::record hamlet::story)

hamlet_library(engine
  SOURCES embed/bot_seat.cpp embed/engine.cpp embed/world_definition.cpp
  PUBLIC hamlet::bot
  PRIVATE hamlet::log hamlet::record)

if(HAMLET_BUILD_TESTS)
  hamlet_program(embed SOURCES examples/embed.cpp LIBRARIES hamlet::engine)
endif()

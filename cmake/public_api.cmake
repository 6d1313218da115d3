# The libraries that other projects may use, and that we promise to keep, with the headers under the
# include/ folders.

# Each list is in the order of linking. Only some of the libraries have a header.
set(HAMLET_MIND_LIBRARIES bot coping appraisal attention bdi affect fsm proto base)
set(HAMLET_SCHEMA_LIBRARIES protobuf messages)
set(HAMLET_CLIENT_LIBRARIES client gamebots services)
set(HAMLET_ENGINE_LIBRARIES built_in_cast cast model asl engine record story session world worlds
                            log)

list(TRANSFORM HAMLET_INCLUDE_DIRS APPEND "/*.h" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE HAMLET_MIND_HEADERS CONFIGURE_DEPENDS ${patterns})
set(HAMLET_CLIENT_HEADERS client.h connection.h hamlet.h)
list(TRANSFORM HAMLET_CLIENT_HEADERS PREPEND ${PROJECT_SOURCE_DIR}/client/include/hamlet/client/)
set(HAMLET_ENGINE_HEADERS ${HAMLET_MIND_HEADERS})
list(FILTER HAMLET_ENGINE_HEADERS INCLUDE REGEX "/include/hamlet/(agents/cast|engine|lab)/[^/]*$")
list(REMOVE_ITEM HAMLET_MIND_HEADERS ${HAMLET_CLIENT_HEADERS} ${HAMLET_ENGINE_HEADERS})

# What a bot needs of the engine's part to be a Character.
set(HAMLET_CHARACTER_LIBRARIES cast model asl worlds)
set(HAMLET_CHARACTER_HEADERS ${HAMLET_ENGINE_HEADERS})
list(FILTER HAMLET_CHARACTER_HEADERS INCLUDE REGEX "/include/hamlet/agents/")

# The library that the Python package loads. It lies at ../lib/hamlet from the program, in a build
# as in an installation.
add_library(hamlet_native MODULE
  api.cpp
  learning.cpp
  minds/affect.cpp
  minds/attention.cpp
  minds/character.cpp
  minds/coping.cpp
  minds/language_model.cpp
  minds/mind.cpp
  minds/plans.cpp
  minds/turn_json.cpp)
hamlet_configure(hamlet_native)
target_link_libraries(hamlet_native PRIVATE
  hamlet::base
  hamlet::built_in_cast
  hamlet::gamebots
  hamlet::learning
  fmt::fmt
  nlohmann_json::nlohmann_json)
# Only the C API is exported, so nothing else in a Python process can clash with the rest.
target_link_options(hamlet_native PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections)
set_target_properties(hamlet_native PROPERTIES
  OUTPUT_NAME hamlet
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hamlet
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Without the second option, position-independent code could not inline a library's own functions.
foreach(name ${HAMLET_MIND_LIBRARIES} ${HAMLET_SCHEMA_LIBRARIES} ${HAMLET_ENGINE_LIBRARIES}
             gamebots learning native)
  set_target_properties(hamlet_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(hamlet_${name} PRIVATE -fno-semantic-interposition)
endforeach()

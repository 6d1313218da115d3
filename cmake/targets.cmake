# Headers are included as "hamlet/<folder>/<file>.h", so that they cannot clash with a user's own.
set(HAMLET_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${HAMLET_INCLUDE_DIR}/hamlet)
foreach(folder proto worlds server client agents lab lessons cli tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${HAMLET_INCLUDE_DIR}/hamlet/${folder} SYMBOLIC)
endforeach()

function(hamlet_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${HAMLET_INCLUDE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE ${HAMLET_WARNINGS})
  # Compiled as one file, a target takes a third of the time. So the names in its anonymous
  # namespaces must differ from file to file.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HAMLET_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# hamlet_library(name SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...]) makes hamlet::name.
function(hamlet_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(hamlet_${name} STATIC ${arg_SOURCES})
  add_library(hamlet::${name} ALIAS hamlet_${name})
  hamlet_configure(hamlet_${name})
  target_link_libraries(hamlet_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} fmt::fmt)
endfunction()

# hamlet_program(name SOURCES ... [LIBRARIES ...])
function(hamlet_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  hamlet_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} fmt::fmt)
endfunction()

# What each part of the tree may use, beside itself. The build refuses any other #include or link.
# A path belongs to the first part that holds it.
cmake_policy(VERSION 3.25)
set(HAMLET_LAYERS
    "base:"
    "web:"
    "proto: base"
    "client: base proto"
    "engine/match: base proto"
    "engine/loader: base proto engine/match"
    "engine/world: base proto engine/loader"
    "engine/session: base proto engine/match engine/loader engine/world"
    "engine: base proto client"
    "server: base proto engine web"
    "agents/cast: base proto client engine/loader agents"
    "agents/asl: base proto client engine/loader agents"
    "agents/include/hamlet/agents/cast: base proto client agents"
    "agents: base proto"
    "lab: base proto client engine web server agents"
    "native: base proto client engine agents lab"
    "teach: base proto client engine web server agents lab"
    "cli: base proto client engine web server agents lab teach")

# Reports an error if the file `user` may not use the file `used`. Both are relative to the tree.
function(hamlet_check_use user used place)
  if(NOT used MATCHES "^(base|proto|client|engine|web|server|agents|lab|native|teach|cli|tests)/")
    return()
  endif()
  foreach(layer IN LISTS HAMLET_LAYERS)
    string(REGEX MATCHALL "[^: ]+" allowed "${layer}")
    list(GET allowed 0 part)
    if(NOT user MATCHES "^${part}/")
      continue()
    endif()
    list(JOIN allowed "|" pattern)
    # The mind libraries know no world, so they may not use the characters that are made of them.
    if(NOT used MATCHES "^(${pattern})[/.]" OR "${part} ${used}" MATCHES "^agents agents/(cast|asl)/")
      message(SEND_ERROR "${place}: ${part}/ may not use ${used} (see cmake/layers.cmake)")
    endif()
    return()
  endforeach()
endfunction()

function(hamlet_check_includes root)
  file(GLOB folders RELATIVE ${root} ${root}/*/CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt" "")
  list(FILTER folders EXCLUDE REGEX "^tests$")
  foreach(folder IN LISTS folders)
    file(GLOB_RECURSE files RELATIVE ${root} ${root}/${folder}/*.h ${root}/${folder}/*.cpp)
    foreach(file IN LISTS files)
      file(STRINGS ${root}/${file} lines REGEX "^ *# *include *(\"|<hamlet/)")
      foreach(line IN LISTS lines)
        string(REGEX MATCH "[\"<](hamlet/)?([^\">]+)" ignored "${line}")
        set(used ${CMAKE_MATCH_2})
        if(used MATCHES "^\\.\\./")
          cmake_path(REPLACE_FILENAME file ${used} OUTPUT_VARIABLE used)
          cmake_path(NORMAL_PATH used)
        endif()
        if(NOT EXISTS ${root}/base/include/hamlet/${used})
          hamlet_check_use(${file} ${used} ${file})
        endif()
      endforeach()
    endforeach()
  endforeach()
endfunction()

# A target belongs to the part that holds its first source.
function(hamlet_place_of target result)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(GET sources 0 source)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(${result} ${source} PARENT_SCOPE)
endfunction()

function(hamlet_check_links directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    hamlet_place_of(${target} user)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(FILTER libraries INCLUDE REGEX "^hamlet(::|_)")
    foreach(library IN LISTS libraries)
      hamlet_place_of(${library} used)
      hamlet_check_use(${user} ${used} "${target} links ${library}")
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    hamlet_check_links(${child})
  endforeach()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  hamlet_check_includes(${ROOT})
else()
  hamlet_check_links(${PROJECT_SOURCE_DIR})
  add_custom_target(hamlet_layers
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Checking what includes what" VERBATIM)
  add_dependencies(hamlet_base hamlet_layers)
endif()

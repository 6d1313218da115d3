# The teaching kit, which the program finds at ../share/hamlet: the lessons, the SDKs, and the
# command that builds a C++ bot. Here it is made of links into the checkout; install.cmake makes it
# of copies.
set(kit ${PROJECT_BINARY_DIR}/share/hamlet)
file(MAKE_DIRECTORY ${kit})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lessons ${kit}/lessons SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/client/python ${kit}/python SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/client/js ${kit}/js SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/teach/classroom/kit ${kit}/classroom SYMBOLIC)
# Copies, so that a sandbox that shows them shows nothing of the checkout.
foreach(header ${HAMLET_MIND_HEADERS} ${HAMLET_CLIENT_HEADERS} ${HAMLET_CHARACTER_HEADERS})
  string(REGEX REPLACE ".*/include/" "${kit}/include/" copy ${header})
  configure_file(${header} ${copy} COPYONLY)
endforeach()

pkg_check_modules(bot_needs REQUIRED QUIET
                  grpc++ protobuf fmt openssl absl_strings libcurl libzstd pugixml zlib)
# Where it is only headers, as on conda-forge, it has no such module and there is nothing to link.
pkg_check_modules(bot_toml QUIET tomlplusplus)

# hamlet_bot_recipe(output [ARCHIVES folder] [LINK_OPTIONS ...]) writes the command that builds a
# bot, a word a line. SOURCE stands for the bot, and a path that starts with ./ is from the kit.
# Without ARCHIVES, the libraries are taken where they were built.
function(hamlet_bot_recipe output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ARCHIVES LINK_OPTIONS)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
  # Libraries that were built with sanitizers link only with them. Optimising is left out, for speed.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(REGEX MATCHALL "-f[^ ]*sanitize[^ ]*" sanitizers "${CMAKE_CXX_FLAGS_${build_type}}")
  set(words ${CMAKE_CXX_COMPILER} -std=c++20 -g -Wall -ffp-contract=off -D_GLIBCXX_ASSERTIONS
            ${flags} ${sanitizers} -I ./include SOURCE ${arg_LINK_OPTIONS})
  foreach(library ${HAMLET_CHARACTER_LIBRARIES} ${HAMLET_CLIENT_LIBRARIES}
                  ${HAMLET_SCHEMA_LIBRARIES} ${HAMLET_MIND_LIBRARIES})
    if(arg_ARCHIVES)
      list(APPEND words ${arg_ARCHIVES}/$<TARGET_FILE_NAME:hamlet_${library}>)
    else()
      list(APPEND words $<TARGET_FILE:hamlet_${library}>)
    endif()
  endforeach()
  list(APPEND words ${bot_needs_LDFLAGS} ${bot_toml_LDFLAGS} -pthread)
  list(JOIN words "\n" words)
  file(GENERATE OUTPUT ${output} CONTENT "${words}\n")
endfunction()

get_directory_property(link_options LINK_OPTIONS)
hamlet_bot_recipe(${kit}/compile.txt LINK_OPTIONS ${link_options})

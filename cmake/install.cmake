# The components runtime, course, development and manual. No installed file names the prefix, so
# the tree may be moved. The targets hamlet and hamlet_native make all that is installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/hamlet)
set(staging ${PROJECT_BINARY_DIR}/staging)
file(MAKE_DIRECTORY ${staging})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Hamlet)
# Not DATADIR: the program looks for the kit from where it is itself.
cmake_path(SET kit_dir NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/hamlet)
cmake_path(SET full_kit_dir NORMALIZE ${CMAKE_INSTALL_FULL_BINDIR}/../share/hamlet)

# hamlet_install_libraries(export LIBRARIES ... HEADERS ...)
function(hamlet_install_libraries export)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS")
  foreach(name ${arg_LIBRARIES})
    set_target_properties(hamlet_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS hamlet_${name} EXPORT ${export} COMPONENT development
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT ${export} NAMESPACE hamlet:: DESTINATION ${package_dir} COMPONENT development)
  foreach(header ${arg_HEADERS})
    string(REGEX REPLACE ".*/include/(.*)/.*" "\\1" folder ${header})
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder} COMPONENT development)
  endforeach()
endfunction()

# hamlet_install_folder(folder destination component [filters...]) leaves out caches and backups.
function(hamlet_install_folder folder destination component)
  install(DIRECTORY ${folder}/ DESTINATION ${destination} COMPONENT ${component} ${ARGN}
          REGEX "/(__pycache__|\\.[^/]*|[^/]*~|CMakeLists\\.txt)$" EXCLUDE)
endfunction()

# hamlet_install_link(target folder name component)
function(hamlet_install_link target folder name component)
  file(MAKE_DIRECTORY ${staging}/links/${name})
  file(CREATE_LINK ${target} ${staging}/links/${name}/${name} SYMBOLIC)
  install(DIRECTORY ${staging}/links/${name}/ DESTINATION ${folder} COMPONENT ${component})
endfunction()

install(FILES LICENSE CREDITS.md DESTINATION ${doc_dir} COMPONENT runtime)

hamlet_install_libraries(HamletMinds
  LIBRARIES ${HAMLET_MIND_LIBRARIES} HEADERS ${HAMLET_MIND_HEADERS})
if(TARGET hamlet_messages)
  hamlet_install_libraries(HamletSchema LIBRARIES ${HAMLET_SCHEMA_LIBRARIES})
endif()
if(HAMLET_HAS_ENGINE)
  hamlet_install_libraries(HamletEngine
    LIBRARIES ${HAMLET_ENGINE_LIBRARIES} HEADERS ${HAMLET_ENGINE_HEADERS})
endif()
if(HAMLET_BUILD_CLIENT)
  hamlet_install_libraries(HamletClient
    LIBRARIES ${HAMLET_CLIENT_LIBRARIES} HEADERS ${HAMLET_CLIENT_HEADERS})
endif()
configure_package_config_file(cmake/HamletConfig.cmake.in ${staging}/HamletConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${staging}/HamletConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/HamletConfig.cmake ${staging}/HamletConfigVersion.cmake
        DESTINATION ${package_dir} COMPONENT development)
hamlet_install_folder(proto/hamlet ${kit_dir}/proto/hamlet development)

if(NOT HAMLET_BUILD_SERVER)
  return()
endif()

add_custom_command(
  OUTPUT ${staging}/npm-licences.txt
  COMMAND ${HAMLET_NODE} cmake/npm_licences.mjs ${staging}/npm-licences.txt
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS hamlet_npm_packages cmake/npm_licences.mjs package-lock.json
  VERBATIM)
# What a wheel would hold, so that the kit's Python speaks gRPC with no protoc at hand.
file(GLOB schemas ${PROJECT_SOURCE_DIR}/proto/hamlet/v1/*.proto)
add_custom_command(
  OUTPUT ${staging}/schema.binpb
  COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR}/proto --include_imports
          --descriptor_set_out=${staging}/schema.binpb hamlet/v1/session.proto
  DEPENDS ${schemas}
  VERBATIM)
add_custom_target(hamlet_staged_files DEPENDS ${staging}/npm-licences.txt ${staging}/schema.binpb)
add_dependencies(hamlet hamlet_staged_files)

install(TARGETS hamlet COMPONENT runtime)
cmake_path(SET helper_dir NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec/hamlet)
install(TARGETS hamlet-sandbox DESTINATION ${helper_dir} COMPONENT runtime)
install(FILES ${staging}/npm-licences.txt DESTINATION ${doc_dir} COMPONENT runtime)

hamlet_install_folder(lessons ${kit_dir}/lessons course)
hamlet_install_folder(teach/classroom/kit ${kit_dir}/classroom course)
hamlet_install_folder(client/python/hamlet ${kit_dir}/python/hamlet course)
install(FILES ${staging}/schema.binpb DESTINATION ${kit_dir}/python/hamlet/net COMPONENT course)
cmake_path(SET native_dir NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/hamlet)
install(TARGETS hamlet_native DESTINATION ${native_dir} COMPONENT course)
hamlet_install_folder(client/js ${kit_dir}/js course)
hamlet_install_folder(node_modules/ws ${kit_dir}/js/node_modules/ws course)

file(RELATIVE_PATH archives ${full_kit_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
hamlet_bot_recipe(${staging}/compile.txt ARCHIVES ./${archives})
install(FILES ${staging}/compile.txt DESTINATION ${kit_dir} COMPONENT development)
file(RELATIVE_PATH headers ${full_kit_dir}/include ${CMAKE_INSTALL_FULL_INCLUDEDIR}/hamlet)
hamlet_install_link(${headers} ${kit_dir}/include hamlet development)

# The class's pages show the manual's site, so the course has it too.
foreach(component course manual)
  hamlet_install_folder(${PROJECT_BINARY_DIR}/share/hamlet/site ${kit_dir}/site ${component})
endforeach()
# The manual lies as it does in the checkout, so that its links to lessons, worlds and examples hold.
install(FILES README.md CHANGELOG.md LICENSE CREDITS.md environment.yml DESTINATION ${kit_dir}
        COMPONENT manual)
foreach(folder docs engine/examples client/examples client/js/examples client/python/examples)
  hamlet_install_folder(${folder} ${kit_dir}/${folder} manual)
endforeach()
hamlet_install_folder(worlds ${kit_dir}/worlds manual)
hamlet_install_folder(cli/templates/game ${kit_dir}/cli/templates/game manual)
file(RELATIVE_PATH manual ${CMAKE_INSTALL_FULL_DATAROOTDIR}/doc/hamlet ${full_kit_dir}/docs)
hamlet_install_link(${manual} ${doc_dir} manual manual)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian/package.cmake)
endif()

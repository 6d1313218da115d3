hamlet_page(viewer)
hamlet_page(report)
hamlet_page(standings)
hamlet_page(host)
hamlet_page(class)

# The manual's site is a folder of the kit, and not a part of the program.
set(site ${PROJECT_BINARY_DIR}/share/hamlet/site)
set(builder ${PROJECT_SOURCE_DIR}/cmake/build_manual.mjs)
add_custom_command(
  OUTPUT ${site}/index.html
  COMMAND ${HAMLET_NODE} ${builder} ${site} ${CMAKE_CURRENT_BINARY_DIR}/manual.d
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${builder} ${PROJECT_SOURCE_DIR}/package-lock.json
  DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/manual.d
  VERBATIM)
add_custom_target(hamlet_manual DEPENDS ${site}/index.html)
add_dependencies(hamlet_manual hamlet_npm_packages)

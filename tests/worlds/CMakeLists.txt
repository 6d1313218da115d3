hamlet_test(worlds
  SOURCES commands_test.cpp course_maps_test.cpp loader_test.cpp tiled_test.cpp
          tiled_walls_test.cpp
  LIBRARIES hamlet::record absl::strings ZLIB::ZLIB zstd::libzstd_shared)
add_dependencies(worlds_tests hamlet)
hamlet_python_test(doors)
hamlet_python_test(stored_tiled)

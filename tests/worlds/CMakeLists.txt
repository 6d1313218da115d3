hamlet_test(worlds
  SOURCES commands_test.cpp loader_test.cpp tiled_test.cpp
  LIBRARIES hamlet::record absl::strings ZLIB::ZLIB zstd::libzstd_shared)
add_dependencies(worlds_tests hamlet)

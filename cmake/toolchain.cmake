set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Libraries from outside the system's folders, such as conda's, are found after installing too.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Fused multiply-add would make minds decide differently from one processor to the next.
add_compile_options(-ffp-contract=off)

# A project that includes Hamlet chooses its own tools, build type and warnings.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

find_program(HAMLET_CCACHE ccache)
if(HAMLET_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The base directory lets several checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${HAMLET_CCACHE})
endif()

find_program(HAMLET_MOLD mold)
if(HAMLET_MOLD AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(-fuse-ld=mold -Wl,--as-needed)
endif()

# GCC builds about a seventh faster if it seldom collects its garbage. That takes 300 MB more a job.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)

# Designated initialisers leave fields at their defaults on purpose. GCC 12's -Wrestrict and
# -Wmaybe-uninitialized misfire inside std::string and std::variant (GCC bugs 105329 and 80635).
# -Wsubobject-linkage takes the files of a unity build for headers.
# Only Clang's -Wconversion covers changes of sign. Clang also reports a deprecated call inside
# libstdc++ 12's stable_sort.
set(HAMLET_WARNINGS
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-subobject-linkage>
    $<$<CXX_COMPILER_ID:Clang>:-Wno-sign-conversion -Wno-deprecated-declarations>)

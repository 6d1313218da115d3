hamlet_library(base SOURCES files.cpp secrets.cpp text.cpp unseen.cpp utf8.cpp version.cpp)
target_compile_definitions(hamlet_base PRIVATE HAMLET_VERSION="${PROJECT_VERSION}")

if(HAMLET_HAS_ENGINE)
  hamlet_library(log SOURCES log.cpp PUBLIC fmt::fmt PRIVATE hamlet::base spdlog::spdlog)
endif()

if(NOT HAMLET_BUILD_SERVER)
  return()
endif()

hamlet_library(statistics SOURCES statistics.cpp PRIVATE Boost::headers)

hamlet_library(output
  SOURCES
    output/bounded_log.cpp output/csv.cpp output/csv_reader.cpp output/files.cpp
    output/ownership.cpp output/shell.cpp
  PRIVATE hamlet::base absl::strings Threads::Threads ZLIB::ZLIB)

hamlet_library(process
  SOURCES process/child.cpp process/forked.cpp process/interruption.cpp running_clock.cpp
  PUBLIC Threads::Threads)

hamlet_library(jobs
  SOURCES jobs/journal.cpp jobs/progress.cpp jobs/slurm.cpp jobs/worker_pool.cpp
  PUBLIC hamlet::process
  PRIVATE hamlet::output hamlet::base)

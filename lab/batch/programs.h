#pragma once

#include <string>

#include "engine/loader/source.h"

namespace hamlet::lab {

/// An AgentSpeak program with all that it includes, laid out to run from any folder.
struct ProgramCopy {
  std::string main_file;
  WorldSource::Files files;  ///< By their paths from that folder.
};

/// `path` is as `--cast` takes it. A copy of a copy is the same again. Throws InputError.
ProgramCopy copy_program(const std::string& path);
/// The same, of one of a world's files.
ProgramCopy copy_program(const std::string& file, WorldSource& world);

}  // namespace hamlet::lab

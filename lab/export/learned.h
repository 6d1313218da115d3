#pragma once

#include <string>

#include "engine/record/recording.h"

namespace hamlet::lab {

/// One agent's notes under `learned.`, as they last stood, as a TOML file. Reads the recording to
/// its end. Throws InputError if there are none.
std::string learned_by(const std::string& name, Recording& recording);

}  // namespace hamlet::lab

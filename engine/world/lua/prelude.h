#pragma once

#include "engine/loader/built_in.h"

namespace hamlet::lua {

inline constexpr const char* kPreludeName = "=prelude";

/// prelude.lua alone.
std::span<const EmbeddedFile> prelude_files();

}  // namespace hamlet::lua

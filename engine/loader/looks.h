#pragma once

#include "engine/loader/reader.h"

/// A world's `[looks]`, which only the viewer uses; see docs/looks.md.
namespace hamlet {

/// Read without being included, so that a world gains looks with no change to the files by which
/// it plays.
inline constexpr const char* kLooksFile = "looks.toml";

/// The table's `colour`, as #rrggbb.
std::string read_colour(const Section& section, std::string_view fallback = "#000000");

/// Notes the faults in `[looks]`.
void check_looks(const Section& root);

/// `own` is a world's `[looks]`, or null. Each table that it leaves out is the built-in worlds'.
Setting with_borrowed_looks(const Setting* own);

}  // namespace hamlet

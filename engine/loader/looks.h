#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/loader/reader.h"

/// A world's `[looks]`, which only the viewer uses; see docs/reference/looks.md.
namespace hamlet {

/// Read without being included, so that a world gains looks with no change to the files by which
/// it plays.
inline constexpr const char* kLooksFile = "looks.toml";

/// The table's `colour`, as #rrggbb.
std::string read_colour(const Section& section, std::string_view fallback = "#000000");

/// The media type of each image file.
using ImageTypes = std::map<std::string, std::string_view>;

/// Notes the faults in `[looks]`, and gives the images that it names, which join the source's
/// files.
ImageTypes read_looks(const Section& root, WorldSource& source);

/// `own` is a world's `[looks]`, or null. Each table that it leaves out is the built-in worlds',
/// without their images, and but for `map` and `doors`.
Setting with_borrowed_looks(const Setting* own);

}  // namespace hamlet

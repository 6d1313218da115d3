#pragma once

#include <string>

#include "engine/loader/reader.h"

namespace hamlet {

/// Marks each key that `files` has as read.
inline void accept_keys_of(const Setting& files, const Section& section) {
  for (const Setting& own : files.children) {
    const Setting* given = section.raw(own.key);
    if (given != nullptr && given->is_table()) accept_keys_of(own, section.section(own.key));
  }
}

/// For those who read only a part of a world: notes a fault for each key that was not read and that
/// the world's own files lack.
inline void refuse_unknown_settings(const std::string& world, SettingsReader& reader) {
  WorldSource files = WorldSource::open(world);
  accept_keys_of(load_settings(files), reader.root());
  reader.refuse_unknown_keys();
}

}  // namespace hamlet

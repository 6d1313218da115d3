#pragma once

#include <utility>

#include "engine/loader/settings.h"

namespace hamlet {

/// Tables merge key by key; any other value replaces what was there.
inline void lay_over(Setting& base, Setting top) {
  if (!base.is_table() || !top.is_table()) {
    top.key = base.key;
    base = std::move(top);
    return;
  }
  for (Setting& child : top.children) {
    if (const Setting* existing = base.find(child.key)) {
      lay_over(base.children[static_cast<std::size_t>(existing - base.children.data())],
               std::move(child));
    } else {
      base.children.push_back(std::move(child));
    }
  }
}

}  // namespace hamlet

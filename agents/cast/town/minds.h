#pragma once

#include <memory>

#include "agents/cast/town/part.h"

namespace hamlet::cast {

/// An animal that roams its haunts, and coaxes or hisses at those who pass.
std::unique_ptr<Bot> make_creature(const Part& part);

}  // namespace hamlet::cast

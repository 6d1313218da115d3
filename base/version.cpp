#include "base/version.h"

namespace hamlet {

const char* hamlet_version() { return HAMLET_VERSION; }

}  // namespace hamlet

#pragma once

namespace hamlet {

/// Such as "0.1.0".
const char* hamlet_version();

}  // namespace hamlet

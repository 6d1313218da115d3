#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/admission/background_thread.h"
#include "server/http/visit.h"
#include "server/viewer/page_data.h"

namespace hamlet::web {

/// Tells this process from the next on the same port. A page sends it back with each request, so
/// that it never mixes two runs.
const std::string& server_id();
inline constexpr const char* kAnotherServer = "another server has this address now";

/// Serves the viewer's page, and what it reads of any session, live or recorded. Hundreds of
/// costly requests at once would take the processor from the ticks, so they go through
/// `background`, where `archive` is asked for what to read.
void serve_viewer(const Request& request, const Responder& respond, const Access& access,
                  BackgroundThread& background, std::function<Archive&()> archive);

}  // namespace hamlet::web

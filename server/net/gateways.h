#pragma once

#include <memory>
#include <string>

#include "hamlet/server/net/hub.h"

namespace hamlet {

// Each listens at once; port 0 picks a free one. Each throws std::runtime_error if it cannot.
std::unique_ptr<Gateway> open_bot_gateway(Hub& hub, const std::string& address, int port);
std::unique_ptr<Gateway> open_control_gateway(Hub& hub, const std::string& address, int port);
std::unique_ptr<Gateway> open_observer_gateway(Hub& hub, const std::string& address, int port);
std::unique_ptr<Gateway> open_grpc_gateway(Hub& hub, const std::string& address, int port);

}  // namespace hamlet

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/host/server.h"

namespace hamlet::cli {

/// How to reach a server that has just opened its ports.
struct WaysIn {
  std::vector<Port> ports;
  const Access& access;
  std::string listen;
  bool watched = false;      ///< Whether the user asked for the viewer's address.
  std::optional<Tick> tick;  ///< At which the viewer is to open.
  bool has_many_sessions = false;
  std::string agent;  ///< Whom the viewer is to select.
};

/// The address at which other machines are likeliest to reach a server that listens there.
std::string host_for_others(const std::string& listen);

/// The viewer's address for the user who started the server. It may hold the control token.
std::string own_link(const WaysIn& ways);

/// Prints the viewer's links and the tokens that the server made; with `json`, as the document of
/// its ports. No token goes to the log, and none that the user gave is printed.
void tell(const WaysIn& ways, bool json);

}  // namespace hamlet::cli

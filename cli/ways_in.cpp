#include "cli/ways_in.h"

#include <algorithm>
#include <memory>

#include <curl/curl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "cli/printing.h"
#include "hamlet/proto/text.h"
#include "lab/run/json.h"

namespace hamlet::cli {
namespace {

struct ViewerLink {
  std::string name;
  std::string url;
  std::string remark;
};

const Port* port_for(const WaysIn& ways, std::string_view purpose) {
  const auto port = std::ranges::find(ways.ports, purpose, &Port::purpose);
  return port == ways.ports.end() ? nullptr : &*port;
}

std::string percent_encoded(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.c_str(), 0), curl_free);
  return encoded.get();
}

/// A browser keeps the part after `#` to itself, so the token reaches no proxy's log.
std::string viewer_url(const WaysIn& ways, const std::string& host, const std::string& token) {
  std::vector<std::string> parts;
  if (!token.empty()) parts.push_back("token=" + percent_encoded(token));
  if (ways.tick) parts.push_back(fmt::format("tick={}", *ways.tick));
  if (!ways.agent.empty()) parts.push_back("agent=" + percent_encoded(ways.agent));
  return fmt::format("http://{}:{}/{}{}", host, port_for(ways, "web")->number,
                     parts.empty() ? "" : "#", join(parts, "&"));
}

std::vector<ViewerLink> links_of(const WaysIn& ways) {
  const AccessOptions& options = ways.access.options();
  if (!ways.access.has_token(Role::kControl) || port_for(ways, "web") == nullptr) return {};
  const std::string outward = host_for_others(ways.listen);
  const auto link = [&](const std::string& name, Role role, const std::string& host,
                        std::string remark) {
    const std::string& made = ways.access.made_token(role);
    if (made.empty()) remark += fmt::format(" It needs the {} token that you set.", name);
    return ViewerLink{name, viewer_url(ways, host, made), remark};
  };
  std::vector links{link("watch", Role::kWatch, outward,
                         ways.has_many_sessions
                             ? "It shows every session and every mind, and controls nothing."
                             : "To hand out: it shows every mind, and controls nothing.")};
  const bool is_live = port_for(ways, "bot") != nullptr;
  if (!is_live) return links;
  if (!options.private_viewer && !ways.has_many_sessions) {
    const bool others_may_join = !options.token.empty() || !options.allowed.empty();
    links.push_back({"play",
                     viewer_url(ways, others_may_join ? outward : local_host(ways.listen), ""),
                     "For whoever may join: it shows only what their own character perceives."});
  }
  links.push_back(link("control", Role::kControl, local_host(ways.listen),
                       "For you alone. The control ports take the same token."));
  return links;
}

void print_document(const WaysIn& ways) {
  lab::Json document;
  for (const auto& [purpose, number] : ways.ports) document["ports"][purpose] = number;
  for (const ViewerLink& link : links_of(ways)) document["links"][link.name] = link.url;
  for (const auto& [name, role] :
       {std::pair("watch", Role::kWatch), std::pair("control", Role::kControl)}) {
    const std::string& made = ways.access.made_token(role);
    if (!made.empty()) document["tokens"][name] = made;
  }
  print_line(lab::line_of(document));
}

void print_links(const WaysIn& ways) {
  for (const auto& [name, url, remark] : links_of(ways)) {
    print_line(
        fmt::format("{}{} at {}\n  {}", upper(name.substr(0, 1)), name.substr(1), url, remark));
  }
  const std::string& made = ways.access.made_token(Role::kControl);
  if (port_for(ways, "web") == nullptr && !made.empty()) print_line("The control token is " + made);
}

}  // namespace

std::string host_for_others(const std::string& listen) {
  const std::string address = numeric_address(listen);
  const bool everywhere = address == "0.0.0.0" || address == "::";
  return (everywhere ? outward_address() : std::nullopt).value_or(local_host(listen));
}

std::string own_link(const WaysIn& ways) {
  const std::string& made = ways.access.made_token(Role::kControl);
  return viewer_url(ways, local_host(ways.listen),
                    made.empty() ? ways.access.options().control_token : made);
}

void tell(const WaysIn& ways, bool json) {
  if (!ways.access.has_token(Role::kControl) && port_for(ways, "web") != nullptr) {
    const std::string url = viewer_url(ways, local_host(ways.listen), "");
    if (ways.has_many_sessions && !json) return print_line("The sessions are at " + url);
    if (ways.watched && !json) return print_line("Watch at " + url);
    if (!ways.has_many_sessions)
      log::info("{} at {}", ways.watched ? "watch" : "its viewer is", url);
  }
  json ? print_document(ways) : print_links(ways);
}

}  // namespace hamlet::cli

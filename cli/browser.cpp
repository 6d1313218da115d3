#include "cli/browser.h"

#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/process/child.h"

namespace hamlet::cli {
namespace {

std::string environment_value(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Empty if there is none. By convention BROWSER may be a list, with %s for the address.
std::string browser_command() {
  const std::string chosen = environment_value("BROWSER");
  if (chosen == "none") return "";
  if (!chosen.empty()) return absl::StrReplaceAll(chosen.substr(0, chosen.find(':')), {{"%s", ""}});
  const bool has_desktop =
      !environment_value("DISPLAY").empty() || !environment_value("WAYLAND_DISPLAY").empty();
  return has_desktop ? "xdg-open" : "";
}

/// Only its owner can read it. Throws std::system_error.
std::shared_ptr<std::string> write_redirect(const std::string& url) {
  constexpr std::string_view kEnding = ".html";
  std::string folder = environment_value("XDG_RUNTIME_DIR");
  if (folder.empty()) folder = std::filesystem::temp_directory_path();
  std::string path = fmt::format("{}/hamlet-XXXXXX{}", folder, kEnding);
  const Descriptor file(or_throw(::mkostemps(path.data(), kEnding.size(), O_CLOEXEC),
                                 "cannot make a temporary file"));
  const auto remove = [](const std::string* made) {
    ::unlink(made->c_str());
    delete made;
  };
  std::shared_ptr<std::string> kept(new std::string(path), remove);
  const std::string page =
      fmt::format(R"(<!doctype html><meta http-equiv="refresh" content="0;url={}">)",
                  absl::StrReplaceAll(url, {{"&", "&amp;"}}));
  or_throw(write_all(file.get(), page) ? 0 : -1, "cannot write a temporary file");
  return kept;
}

/// In a session of its own, so that neither Ctrl-C nor our end closes the user's browser.
void start_detached(const std::string& command, const std::string& address) {
  const Descriptor nowhere(or_throw(::open("/dev/null", O_WRONLY | O_CLOEXEC), "no /dev/null"));
  Child starter(
      {"/usr/bin/env", "setsid", "--wait", "/bin/sh", "-c", R"($0 "$1" &)", command, address},
      {.environment = {"HAMLET_TOKEN=", "HAMLET_CONTROL_TOKEN=", "HAMLET_WATCH_TOKEN=",
                       "HAMLET_MODEL_KEY="},
       .output = nowhere.get()});
  starter.ends_by(std::chrono::steady_clock::now() + std::chrono::seconds(2));
}

}  // namespace

std::shared_ptr<void> open_browser(const WaysIn& ways) {
  const std::string command = browser_command();
  if (command.empty()) return nullptr;
  try {
    const std::string url = own_link(ways);
    const auto redirect = ways.access.has_token(Role::kControl) ? write_redirect(url) : nullptr;
    start_detached(command, redirect ? "file://" + *redirect : url);
    return redirect;
  } catch (const std::system_error& error) {
    log::warning("cannot open a browser: {}", error.what());
    return nullptr;
  }
}

}  // namespace hamlet::cli

#include "cli/contradictions.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "engine/loader/settings.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/batch/contradictions.h"

namespace hamlet::cli {
namespace {

void check_settings(const Subcommand& command) {
  SettingClaims claims;
  for (const std::string key : {"ticks", "steps", "personality"}) {
    const std::vector<std::string> values = command.values_of("--" + key);
    if (values.empty()) continue;
    claims.add(fmt::format("--{} {}", key, values.back()),
               assignments_in(key + '=' + values.back()));
  }
  for (const std::string& layer : command.values_of("--walls")) {
    claims.add("--walls " + layer, assignments_in(text_setting("walls", layer)));
  }
  for (const std::string& text : command.values_of("--set")) {
    // One that is not KEY=VALUE is for the command to report, with the world's other faults.
    if (text.find('=') == std::string::npos) continue;
    const std::vector<std::string> overrides = with_file_read(text);
    if (overrides.front() == text) {
      claims.add("--set " + text, assignments_in(text));
      continue;
    }
    // A file of settings is a base, which later options may change.
    for (const std::string& each : overrides) claims.check("--set " + text, assignments_in(each));
  }
  for (const std::string& text : command.values_of("--vary")) {
    lab::claim_sweep(lab::parse_sweep(text), claims);
  }
}

/// How many times a spec such as "action=0.1,proposal=0.2" gives that kind's rate.
std::ptrdiff_t times_given(std::string_view spec, MessageKind kind) {
  if (spec.find('=') == std::string_view::npos) return 1;
  return std::ranges::count_if(split(spec, ','), [&](std::string_view entry) {
    return equals_any_case(trim(split(entry, '=')[0]), name_of(kind));
  });
}

/// Two specs look as if they add up, and the last would set the other's rates to 0.
void check_loss(const std::vector<std::string>& specs) {
  if (specs.empty()) return;
  for (const MessageKind kind : kMessageKinds) {
    const std::ptrdiff_t times = times_given(specs.back(), kind);
    if (times > 1) throw InputError(fmt::format("--loss: {} is given twice", name_of(kind)));
    const auto gives_it = [&](const std::string& spec) { return times_given(spec, kind) != 0; };
    if (times == 1 || std::ranges::none_of(specs, gives_it)) continue;
    throw InputError(
        fmt::format("--loss {} would drop the earlier rate of {}; give all rates in one --loss, "
                    "as in action=0.1,proposal=0.2",
                    printable(specs.back()), name_of(kind)));
  }
}

}  // namespace

void refuse_contradictions(const Subcommand& command) {
  // `agent` is given all of a server's settings, among which a branch's may replace earlier ones.
  if (command.name() != "agent") check_settings(command);
  check_loss(command.values_of("--loss"));
  for (const std::string token : {"--token", "--control-token"}) {
    if (command.values_of(token + "-file").empty()) continue;
    command.refuse({token}, "does not go with " + token + "-file");
  }
  for (const std::string& name : command.replaced_options()) {
    std::fputs(fmt::format("hamlet: {} is given again, and the last counts\n", name).c_str(),
               stderr);
  }
}

}  // namespace hamlet::cli

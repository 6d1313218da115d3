#include "lab/run/plan.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "agents/asl/script.h"
#include "base/log.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::lab {
namespace {

constexpr std::array<std::string_view, 3> kTransportNames{"text", "grpc", "inproc"};

void warn_of_misspelt_partitions(const WorldSpec& world) {
  for (const Partition& partition : world.network.partitions) {
    for (const auto* side : {&partition.cut, &partition.from}) {
      for (const std::string& name : *side) {
        const std::string hint = did_you_mean(name, world.cast_names());
        if (world.find_member(name) != nullptr || hint.empty()) continue;
        log::warning("a partition names {}, who is not in the cast{}", quote(name), hint);
      }
    }
  }
}

}  // namespace

std::string_view transport_name(Transport transport) {
  return kTransportNames.at(static_cast<std::size_t>(transport));
}

Transport parse_transport(std::string_view text) {
  for (std::size_t i = 0; i < kTransportNames.size(); ++i) {
    if (equals_any_case(text, kTransportNames[i])) return static_cast<Transport>(i);
  }
  throw InputError("expected text, grpc or inproc, got " + quote(text));
}

ServerOptions lockstep_server() {
  ServerOptions options;
  options.port = 0;
  options.clock = {ClockOptions::kMaxSpeed, std::nullopt};
  return options;
}

bool RunPlan::has_remote_seats() const {
  return is_public() || server.wait_for || std::ranges::any_of(castings, &Casting::is_remote);
}

SessionOptions session_options(const WorldSpec& world, const RunPlan& plan) {
  SessionOptions options{.seed = plan.seed,
                         .ticks = plan.ticks.value_or(world.ticks),
                         .loss = plan.loss,
                         .without = plan.without};
  // A program of our own that drops is dead, and a time on the wall would unsettle the history.
  if (plan.grace || (!plan.has_remote_seats() && !plan.watched)) {
    options.grace = plan.grace.value_or(std::chrono::milliseconds(0));
  }
  warn_of_misspelt_partitions(world);
  options.resumes = plan.resumes;
  const std::string without = plan.server.hosted ? "without: " : "--without: ";
  const std::string cast = plan.server.hosted ? "remote: " : "--cast: ";
  if (plan.server.hosted && plan.server.wait_for > world.seats) {
    throw InputError(fmt::format("wait_for: the world has only {} seats", world.seats));
  }
  std::set<std::string> named;
  for (const std::string& name : plan.without) {
    if (world.find_member(name) == nullptr) {
      throw InputError(fmt::format("{}nobody in the cast is called {}{}", without, quote(name),
                                   did_you_mean(name, world.cast_names())));
    }
    named.insert(lower(name));
  }
  for (const Casting& casting : plan.castings) {
    if (const auto error = check_name(casting.name)) throw InputError(cast + error->text);
    if (!named.insert(lower(casting.name)).second) {
      throw InputError(cast + quote(casting.name) + " is already cast or left out");
    }
    // A fault in a program is found before anything starts.
    if (asl::names_a_script(casting.command)) asl::make_bot(asl::open_script(casting.command));
    if (world.find_member(casting.name) != nullptr) continue;
    options.invited.push_back(casting.name);
    if (const std::string hint = did_you_mean(casting.name, world.cast_names()); !hint.empty()) {
      // Whoever asks a host for a session does not see its log.
      if (plan.server.hosted && plan.listens)
        throw InputError(fmt::format("{}{} is not in the cast{}", cast, quote(casting.name), hint));
      log::warning("{} is not in the cast, so joins as a guest{}", quote(casting.name), hint);
    }
  }
  if (world.cast.size() + options.invited.size() > static_cast<std::size_t>(world.seats)) {
    throw InputError(fmt::format("{}the world has only {} seats", cast, world.seats));
  }
  return options;
}

}  // namespace hamlet::lab

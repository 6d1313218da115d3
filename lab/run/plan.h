#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/child.h"
#include "engine/record/recorder.h"
#include "server/host/server.h"

namespace hamlet::lab {

enum class Transport { kText, kGrpc, kInproc };

std::string_view transport_name(Transport transport);
/// Throws InputError.
Transport parse_transport(std::string_view text);

/// On free ports, as fast as the agents answer, and waiting for each of them.
ServerOptions lockstep_server();

/// Hands a seat to the user. A name outside the cast is a guest whom the first tick waits for.
struct Casting {
  static constexpr std::string_view kRemote = "remote";

  std::string name;
  std::string command;  ///< For `sh -c`, or kRemote to leave the seat open.

  bool is_remote() const { return command == kRemote; }
};

struct RunPlan {
  std::uint64_t seed = 1;
  std::optional<Tick> ticks;  ///< Replaces the world's own limit.
  LossRates loss;
  std::vector<std::string> without;
  std::vector<Casting> castings;
  /// If it is set, it starts each casting's program, in place of a shell.
  std::function<std::unique_ptr<Child>(const Casting&)> start_program;

  bool starts_cast = true;  ///< False only serves.
  Transport transport = Transport::kText;
  std::string world;    ///< As the user named it, for the cast's own processes.
  std::string program;  ///< The `hamlet` that those run, if it is not this program.

  ServerOptions server;
  /// Whether guests must be able to join, though the cast needs no network.
  bool listens = false;
  /// How long a dropped agent's seat is held. By default, only if others may join.
  std::optional<std::chrono::milliseconds> grace;
  /// Whether someone means to watch. A server that is open to guests has a viewer in any case.
  bool watched = false;
  /// How long the first tick of a watched run waits for a page. Nothing is for ever.
  std::optional<std::chrono::milliseconds> page_timeout{0};
  web::LiveArchive::Budget history;
  /// Whether SIGINT, SIGTERM and SIGHUP end the run in good order.
  bool handles_signals = false;

  std::string record;  ///< Empty records nothing.
  Recorder::IfPresent if_present = Recorder::IfPresent::kRefuse;
  /// Whether the run goes on, with a warning, if the recording cannot be started.
  bool record_is_optional = false;
  /// If it is set, the viewer can fork the recording while that grows.
  std::shared_ptr<web::Branches> branches;

  // To go on from a recording.
  std::shared_ptr<const Resumption> resumes;
  std::vector<Era> past;
  /// The recording itself, for the viewer of a watched fork.
  std::shared_ptr<web::Archive> trunk;
  /// Runs once the sinks are watching, before any seat is filled.
  std::function<void(Session&)> prologue;

  /// Whether the ports are there for others, and not only for the run's own programs.
  bool is_public() const { return !starts_cast || listens; }
  /// Whether an agent that the run did not start may take a seat.
  bool has_remote_seats() const;
};

/// What the plan asks of a session. Throws InputError if it does not fit the world.
SessionOptions session_options(const WorldSpec& world, const RunPlan& plan);

}  // namespace hamlet::lab

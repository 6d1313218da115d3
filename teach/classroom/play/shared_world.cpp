#include "teach/classroom/play/shared_world.h"

#include <future>

#include <fmt/core.h>

#include "base/log.h"
#include "base/worker_thread.h"
#include "lab/run/run.h"
#include "proto/protocol_error.h"
#include "teach/classroom/play/remote_runs.h"

namespace hamlet::classroom {
namespace {

constexpr std::chrono::seconds kPauseBetweenRounds{5};
constexpr web::LiveArchive::Budget kSharedHistory{std::size_t{256} << 10U, std::size_t{32} << 20U};

std::string fresh_recording(const fs::path& folder) {
  fs::path path = folder / "shared.hamlet";
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
    path = folder / fmt::format("shared-{}.hamlet", number);
  }
  return path;
}

/// The cast keep their names. No student's seat ends in `_`.
std::string seat_among_cast(const WorldSpec& world, std::string seat) {
  while (world.find_member(seat) != nullptr) seat += '_';
  return seat;
}

void seat_student(const Users& users, Join& join, Session& session) {
  const std::optional<User> student =
      join.token.empty() ? User{.seat = join.name} : users.find(join.token);
  if (!student) throw ProtocolError(error_code::kDenied, kUnknownToken);
  join.name = seat_among_cast(session.spec(), student->seat);
  join.session = join.secret = "";
  if (users.is_muted(student->seat)) join.shown.clear();
  session.kick(join.name, "another bot with your token has taken over");
}

}  // namespace

SharedWorld::~SharedWorld() {
  end("the class server was stopped");
  if (thread_.joinable()) thread_.join();
}

const SessionHandle& SharedWorld::open() {
  was_used_ = true;
  if (is_playing() && session_.loop->is_open()) return session_;
  if (is_playing()) thread_.join();
  pause_.reset();
  const Users& users = context_.users;
  lab::RunPlan plan{.seed = practice_seed(),
                    .transport = lab::Transport::kInproc,
                    .listens = true,
                    .grace = std::chrono::milliseconds(0),
                    .history = kSharedHistory,
                    .record = recording_ = fresh_recording(context_.folder)};
  plan.server.hosted = {session_id(), &context_.sessions,
                        std::make_shared<const ClassAccess>(users, std::nullopt), time_};
  plan.server.idle_timeout = std::chrono::minutes(10);
  plan.server.prepare_join = [&users](Join& join, Session& session) {
    seat_student(users, join, session);
  };
  plan.server.is_muted = [&users](const std::string& name) {
    return users.is_muted(name.substr(0, name.find_last_not_of('_') + 1));
  };
  const auto opened = std::make_shared<std::promise<SessionHandle>>();
  auto session = opened->get_future();
  thread_ =
      start_worker_thread([this, plan, opened, round = round_ + 1, source = activity_.source] {
        bool is_open = false;
        std::string failure;
        try {
          const auto on_listening = [&](Server& server, const Tally&) {
            is_open = true;
            opened->set_value(server.runner().handle());
          };
          const lab::LoadedWorld world = lab::load_world(WorldSource::open(source));
          failure = lab::play(world, plan, {.on_listening = on_listening}).recording_failure;
        } catch (const std::exception& error) {
          failure = error.what();
          if (!is_open) return opened->set_exception(std::current_exception());
        }
        context_.loop.handle()->post([this, round, failure] { note_end(round, failure); });
      });
  try {
    session_ = session.get();
  } catch (...) {
    thread_.join();
    throw;
  }
  ++round_;
  context_.on_round(*this);
  return session_;
}

void SharedWorld::watch() {
  was_used_ = true;
  if (!is_playing() && !pause_) open();
}

void SharedWorld::note_end(int round, const std::string& failure) {
  if (!failure.empty()) log::error("{}: {}", activity_.name, failure);
  if (round != round_ || !is_playing()) return;
  thread_.join();
  pause_ = context_.loop.after(kPauseBetweenRounds, [this] {
    pause_.reset();
    if (!was_used_ || !activity_.why_closed().empty()) return;
    try {
      open();
    } catch (const std::runtime_error& error) {
      log::error("{} cannot start again: {}", activity_.name, error.what());
    }
    was_used_ = false;
  });
}

void SharedWorld::dismiss(const std::string& seat, const std::string& reason) {
  if (!is_playing()) return;
  session_.call([seat, reason](SessionRunner& runner) {
    if (runner.ended()) return;
    runner.session().kick(seat_among_cast(runner.session().spec(), seat), reason);
    runner.wake();
  });
}

void SharedWorld::end(const std::string& reason) {
  was_used_ = false;
  if (!is_playing()) return;
  session_.call([reason](SessionRunner& runner) { runner.end_early(reason); });
}

}  // namespace hamlet::classroom

#include "teach/classroom/play/visitors.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/output/bounded_log.h"
#include "hamlet/proto/input_error.h"
#include "server/host/text_ports.h"
#include "teach/classroom/play/job.h"

namespace hamlet::classroom {
namespace {

std::string job_name_of(Id student) { return fmt::format("visitor-{}", student); }

}  // namespace

struct Visitors::Process {
  Descriptor output = sandbox::open_memory_file();
  Descriptor report = sandbox::open_memory_file();
  BoundedLog log{Descriptor(::dup(output.get()))};
  std::array<Descriptor, 2> channel = DescriptorChannel::open();
  std::shared_ptr<Acceptor> connections;
  std::unique_ptr<Child> child;
};

Visitors::~Visitors() = default;

bool Visitors::Visitor::has_failed() const {
  return !error.empty() || (process && process->child->has_ended() && !process->child->succeeded());
}

void Visitors::send(SharedWorld& world, const Json& student, const std::string& language,
                    const std::string& code) {
  const Id id = student["id"];
  recall(id);
  const auto present =
      std::ranges::count_if(visitors_, [](const auto& one) { return !one.second.has_failed(); });
  if (std::cmp_greater_equal(present, kMostAtOnce)) {
    throw InputError(
        fmt::format("the server runs at most {} bots in shared worlds; play from your own machine",
                    kMostAtOnce));
  }
  const Json bot{{"slot", job_name_of(id)}, {"language", language}, {"code", code}};
  visitors_[id] = {&world, bot, student["seat"]};
  // A worker compiles it in its turn, so the build below finds it ready.
  jobs_.add({job_name_of(id),
             id,
             {{"kind", "build"}, {"bots", Json::array({bot})}},
             [this, id](const Json& result) {
               Visitor& visitor = visitors_.at(id);
               visitor.error = result.value("build_error", result.value("failure", ""));
               if (!visitor.error.empty()) return;
               try {
                 if (!sandbox_ || hidden_ != activities_.secret_paths()) {
                   hidden_ = activities_.secret_paths();
                   sandbox_ = open_class_sandbox(folder_, hidden_);
                 }
                 visitor.world->open();
                 sandbox::Program program =
                     build_unbuffered(submission_of(visitor.bot, folder_), *sandbox_);
                 program.command.insert(program.command.begin(), {"nice", "-n", "19"});
                 visitor.program = std::move(program);
                 launch(visitor);
               } catch (const std::runtime_error& error) {
                 visitor.error = error.what();
               }
             }});
}

void Visitors::launch(Visitor& visitor) {
  visitor.process.reset();
  auto process = std::make_shared<Process>();
  process->connections =
      receive_from(loop_, process->channel[0].get(),
                   [session = visitor.world->open(), seat = visitor.seat](Caller caller) {
                     pass_to(session, std::move(caller), {.own_seat = seat});
                   });
  process->child = sandbox_->start(*visitor.program, {.output = process->log.input(),
                                                      .report = process->report.get(),
                                                      .seat = process->channel[1].get()});
  visitor.process = std::move(process);
}

void Visitors::recall(Id student) {
  jobs_.cancel(job_name_of(student));
  visitors_.erase(student);
}

void Visitors::start_round(SharedWorld& world) {
  for (auto& [student, visitor] : visitors_) {
    if (visitor.world != &world || !visitor.program || visitor.has_failed()) continue;
    try {
      launch(visitor);
    } catch (const std::runtime_error& error) {
      visitor.error = error.what();
    }
  }
}

std::optional<Id> Visitors::world_of(Id student) {
  const auto found = visitors_.find(student);
  if (found == visitors_.end() || !found->second.process ||
      found->second.process->child->has_ended()) {
    return std::nullopt;
  }
  return found->second.world->activity().id;
}

Json Visitors::describe(Id student, const SharedWorld& world) {
  constexpr std::size_t kShownBytes = 4096;
  const auto found = visitors_.find(student);
  if (found == visitors_.end() || found->second.world != &world) return nullptr;
  const Visitor& visitor = found->second;
  if (!visitor.process)
    return {{"state", visitor.has_failed() ? "failed" : "starting"}, {"output", visitor.error}};
  const bool has_ended = visitor.process->child->has_ended();
  if (has_ended) visitor.process->log.finish();
  std::string output = sandbox::contents_of(visitor.process->output.get());
  if (output.size() > kShownBytes)
    output.erase(0, output.find('\n', output.size() - kShownBytes) + 1);
  return {{"state", visitor.has_failed() ? "failed" : (has_ended ? "left" : "playing")},
          {"output", output.substr(0, kShownBytes)}};
}

}  // namespace hamlet::classroom

#include "lab/replay/model_answers.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/record/recording.h"
#include "engine/session/seat_names.h"

namespace hamlet::lab {

std::shared_ptr<cast::RecordedCalls> recorded_calls(const std::string& path) {
  auto calls = std::make_shared<cast::RecordedCalls>();
  Recording recording(path);
  SeatNames names;
  for (Frame frame; recording.next(frame);) {
    names.update(frame);
    for (const MindReport& mind : frame.reports) {
      calls->take(names.name(mind.agent), mind.report.notes);
    }
    calls->last_tick = frame.tick;
  }
  return calls;
}

OfferedAnswers::OfferedAnswers(const cast::RecordedCalls& calls)
    : file_(::memfd_create("answers", MFD_CLOEXEC)),
      path_(fmt::format("/proc/{}/fd/{}", ::getpid(), file_.get())) {
  if (!write_all(file_.get(), calls.to_text())) {
    throw std::system_error(errno, std::generic_category(), "cannot offer the model's answers");
  }
  ::setenv("HAMLET_MODEL_ANSWERS", path_.c_str(), 1);
}

OfferedAnswers::~OfferedAnswers() { ::unsetenv("HAMLET_MODEL_ANSWERS"); }

}  // namespace hamlet::lab

#include "lab/replay/replay.h"

#include <optional>

#include <fmt/core.h>

#include "base/log.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/resimulator.h"
#include "lab/run/players.h"
#include "lab/run/story.h"
#include "server/viewer/branches.h"

namespace hamlet::lab {
namespace {

/// What the embedded files say, as far as this release can read them. A recording opens without.
struct EmbeddedWorld {
  std::optional<WorldSpec> spec;
  StoryStyle story;
};

EmbeddedWorld read_embedded_world(const RecordingHeader& header) {
  EmbeddedWorld world;
  try {
    WorldSource source = header.source();
    const Setting settings = load_settings(source);
    world.story = read_story_style(SettingsReader(settings).root());
    world.spec = load_world_spec(source);
  } catch (const InputError& error) {
    log::warning("its world's files cannot be read, so it is told plainly: {}", error.what());
  }
  return world;
}

/// Compares frames with what today's rules make of their inputs, up to the first difference.
class Verifier : public FrameSink {
 public:
  explicit Verifier(const RecordingHeader& header) {
    attempt([&] { past_.emplace(header); });
  }

  void take(const Frame& frame) override {
    if (difference_.empty()) attempt([&] { difference_ = past_->step(frame); });
  }

  const std::string& difference() const { return difference_; }

 private:
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const InputError& error) {
      difference_ = std::string("its world cannot be rebuilt: ") + error.what();
    }
  }

  std::optional<Resimulator> past_;
  std::string difference_;
};

}  // namespace

ReplayResult replay(const std::string& path, const ReplayOptions& options) {
  Recording recording(path);
  const RecordingHeader& header = recording.header();
  const EmbeddedWorld embedded = read_embedded_world(header);
  Tally tally(header.world, header.seed,
              embedded.spec ? embedded.spec->outcomes : std::vector<OutcomeSpec>());
  Storyteller storyteller(embedded.story, header.places, header.seed, header.past, options.story);

  std::optional<Verifier> verifier;
  if (options.verify) verifier.emplace(header);

  for (Frame frame; recording.next(frame);) {
    tally.take(frame);
    if (verifier) verifier->take(frame);
    if (options.story == nullptr || std::ferror(options.story) != 0) continue;
    mark_fork(header, frame.tick, options.story);
    storyteller.take(frame);
  }
  storyteller.finish();
  ReplayResult result;
  if (verifier) result.difference = verifier->difference();
  result.damage = recording.damage();
  result.summary =
      tally.summary(false, result.damage.empty() ? "the recording is incomplete" : result.damage);
  if (recording.ending()) result.summary.ending = *recording.ending();
  return result;
}

void mark_fork(const Era& earlier, const Era& later, std::FILE* story) {
  std::string line = fmt::format("--- A branch begins after tick {}", earlier.last_tick);
  for (const std::string& change : web::changed_terms(earlier, later)) line += ", " + change;
  if (earlier.players && later.players) {
    for (const Handover& handover : handovers(*earlier.players, *later.players)) {
      line += "; " + handover.text();
    }
  }
  std::fputs((printable(line) + " ---\n").c_str(), story);
}

void mark_fork(const RecordingHeader& header, Tick tick, std::FILE* story) {
  for (const Era& era : header.past) {
    if (era.last_tick == tick - 1) mark_fork(era, header.era_at(tick), story);
  }
}

}  // namespace hamlet::lab

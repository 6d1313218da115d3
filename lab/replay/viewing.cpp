#include "lab/replay/viewing.h"

#include <algorithm>
#include <mutex>

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <zlib.h>

#include "base/output/files.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "lab/replay/page_branches.h"
#include "lab/replay/resimulator.h"
#include "lab/run/json.h"
#include "server/viewer/known_maps.h"
#include "server/viewer/site.h"
#include "server/viewer/trails.h"
#include "server/viewer/transcript.h"
#include "web/pages.h"

namespace hamlet::lab {
namespace {

using web::Segment;

// An exported page has the protocol lines of a small cast, while they stay small.
constexpr AgentId kMostSeatsTranscribed = 8;
constexpr std::size_t kMostTranscriptBytes = std::size_t{4} << 20U;
// The same for the map as each one knows it.
constexpr AgentId kMostSeatsWithKnownMap = 128;
constexpr std::size_t kMostKnownMapBytes = std::size_t{8} << 20U;

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  auto* target = reinterpret_cast<Bytef*>(bytes.data());
  const auto* source = reinterpret_cast<const Bytef*>(text.data());
  if (compress(target, &size, source, text.size()) != Z_OK) throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

/// What a server would answer at that address. Encoded, no user's text can end the element.
std::string element_for(const std::string& address, const std::string& json) {
  return fmt::format("<script type=\"text/plain\" id=\"{}\">{}</script>\n", address,
                     absl::Base64Escape(deflated(json)));
}

/// The answers for seat 1 and on.
std::string elements_for_seats(std::string_view path, const Segment& segment,
                               const std::vector<std::string>& documents) {
  std::string elements;
  AgentId agent = 0;
  for (const std::string& json : documents) {
    elements +=
        element_for(fmt::format("{}?tick={}&amp;agent={}", path, segment.first(), ++agent), json);
  }
  return elements;
}

AgentId seats_in(const Segment& segment) {
  auto seats = static_cast<AgentId>(segment.opening->figures.size());
  for (const auto& shared : segment.frames) {
    for (const Arrival& arrival : shared->frame().inputs.arrivals) {
      seats = std::max(seats, arrival.agent);
    }
  }
  return seats;
}

web::Status status_of(const Extent& extent) {
  web::Status status{
      .last = extent.last_tick, .ended = true, .remark = "The recording is incomplete"};
  if (!extent.ending) return status;
  status.remark = extent.ending->complete ? "" : "Cut short: " + extent.ending->reason;
  status.outcome = extent.ending->outcome;
  return status;
}

/// All its segments but the last are Segment::kMostTicks long.
class RecordedArchive final : public web::Archive {
 public:
  explicit RecordedArchive(const std::string& path, Forking forking = Forking::kRefused)
      : recording_(path),
        status_(status_of(recording_.extent())),
        spec_(recorded_spec(recording_.header())),
        inputs_(path) {
    if (forking == Forking::kRefused) return;
    branches_ = make_page_branches();
    branches_->grow_from(path);
  }

  std::optional<web::Status> recorded() const override { return status_; }
  const RecordingHeader& header() const override { return recording_.header(); }
  const WorldSpec* spec() const override { return spec_ ? &*spec_ : nullptr; }

  web::Branches* branches() override { return branches_.get(); }

  /// Throws InputError if the file is damaged at that tick.
  Segment segment_at(Tick tick) override {
    const Tick wanted = std::min(std::max<Tick>(tick, 1), status_.last);
    const Tick before = std::max<Tick>(wanted - 1, 0) / Segment::kMostTicks * Segment::kMostTicks;
    const Tick last = std::min(before + Segment::kMostTicks, status_.last);
    const std::scoped_lock lock(reading_);
    Segment segment = web::read_segment(recording_, before, last);
    if (segment.last() >= wanted) return segment;
    if (!recording_.damage().empty()) throw InputError(recording_.damage());
    throw InputError(fmt::format("the recording stops at tick {}", segment.last()));
  }

  /// It goes on from where it last stopped, or else from the first tick.
  void relive(const Segment& segment, const BatchTaker& take) override {
    if (!spec_) return;
    const std::scoped_lock lock(reliving_);
    if (!world_ || world_->state().tick >= segment.first()) {
      world_.emplace(header());
      inputs_.seek(0);
    }
    for (Frame frame; world_->state().tick < segment.last();) {
      if (!inputs_.next(frame) || !world_->step(frame).empty()) return world_.reset();
      if (frame.tick >= segment.first()) {
        world_->hand_out(frame, [&](const Batch& batch) { take(batch, world_->state()); });
      } else if (!Network(world_->spec().network, {}).is_plain()) {
        world_->hand_out(frame, [](Batch&) {});
      }
    }
  }

 private:
  std::mutex reading_;
  Recording recording_;
  web::Status status_;
  std::optional<WorldSpec> spec_;

  std::mutex reliving_;
  Recording inputs_;
  std::optional<Resimulator> world_;

  std::unique_ptr<web::Branches> branches_;
};

/// Gives `take` each segment with its element, for as long as that returns true. Where the
/// recording is damaged, the status ends there, and the cause is returned.
std::string for_each_segment(RecordedArchive& archive, web::Status& status,
                             const std::function<bool(const Segment&, const std::string&)>& take) {
  const Tick last_tick = status.last;
  std::size_t known_map_bytes = 0;
  web::AllTrails trails(archive);
  try {
    for (status.last = 0; status.last < last_tick;) {
      const Segment segment = archive.segment_at(status.last + 1);
      std::string element = element_for(fmt::format("segment?tick={}", segment.first()),
                                        web::segment_json(archive, segment));
      if (const AgentId seats = seats_in(segment); seats <= kMostSeatsWithKnownMap &&
                                                   known_map_bytes <= kMostKnownMapBytes &&
                                                   web::has_changed_cells(segment)) {
        const std::string known =
            elements_for_seats("known", segment, web::known_maps(archive, segment, 1, seats));
        element += known;
        known_map_bytes += known.size();
      }
      if (const std::string json = trails.json_of(segment); !json.empty()) {
        element += element_for(fmt::format("why?tick={}", segment.first()), json);
      }
      status.last = segment.last();
      if (!take(segment, element)) break;
    }
  } catch (const InputError& error) {
    return status.remark = error.what();
  }
  return "";
}

}  // namespace

std::unique_ptr<web::Archive> open_archive(const std::string& path, Forking forking) {
  return std::make_unique<RecordedArchive>(path, forking);
}

web::Archive& ArchiveCache::open(const std::string& path) {
  constexpr std::size_t kMostOpen = 16;
  const auto found = std::ranges::find(archives_, path, [](const auto& one) { return one.first; });
  if (found != archives_.end()) {
    archives_.splice(archives_.begin(), archives_, found);
  } else {
    archives_.emplace_front(path, open_archive(path, forking_));
    if (archives_.size() > kMostOpen) archives_.pop_back();
  }
  return *archives_.front().second;
}

std::string export_page(const std::string& path, std::FILE* out) {
  RecordedArchive archive(path);
  const auto put = [out](const std::string& text) { std::fputs(text.c_str(), out); };
  put(fmt::format("{}<style>{}</style>\n<body>\n", web::kPageStart, pages::viewer_style()));
  web::Status status = *archive.recorded();
  std::size_t transcribed = 0;
  // Another, since an archive that lives a segment twice starts again from the first tick.
  RecordedArchive for_transcripts(path);
  const auto put_segment = [&](const Segment& segment, const std::string& element) {
    put(element);
    const AgentId seats = seats_in(segment);
    if (seats <= kMostSeatsTranscribed && transcribed <= kMostTranscriptBytes) {
      const std::string transcripts = elements_for_seats(
          "transcript", segment, web::transcripts(for_transcripts, segment, 1, seats));
      put(transcripts);
      transcribed += transcripts.size();
    }
    return std::ferror(out) == 0;
  };
  std::string damage = for_each_segment(archive, status, put_segment);
  put(element_for("session", web::introduction_json(archive, status)));
  put(fmt::format("<script>{}</script>\n", pages::viewer_script()));
  return damage;
}

void write_shared_viewer(const std::string& folder) {
  write_whole_file(folder + "/viewer.css", pages::viewer_style());
  write_whole_file(folder + "/viewer.js", pages::viewer_script());
}

void write_linked_page(const std::string& path, const std::string& page, const std::string& viewer,
                       const std::vector<std::pair<std::string, std::string>>& players) {
  RecordedArchive archive(path);
  WholeFile file(page);
  file.write(fmt::format("{}<link rel=\"stylesheet\" href=\"{}/viewer.css\">\n<body>\n",
                         web::kPageStart, viewer));
  web::Status status = *archive.recorded();
  for_each_segment(archive, status, [&](const Segment&, const std::string& element) {
    file.write(element);
    return true;
  });
  Json introduction = Json::parse(web::introduction_json(archive, status));
  Json& pairs = introduction["players"] = Json::array();
  for (const auto& [seat, player] : players) pairs.push_back(Json::array({seat, player}));
  file.write(element_for("session", line_of(introduction)));
  file.write(fmt::format("<script src=\"{}/viewer.js\"></script>\n", viewer));
  file.commit();
}

}  // namespace hamlet::lab

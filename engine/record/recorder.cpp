#include "engine/record/recorder.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include <fmt/core.h>

#include "base/log.h"
#include "base/version.h"
#include "base/worker_thread.h"
#include "engine/record/budget.h"
#include "engine/record/payloads.h"
#include "engine/record/recording_file.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using record::Block;

// A block ends at either of the first two limits, which bound what a truncated file loses. A
// keyframe follows at either of the next two, which bound the work of a seek, but never so often
// that keyframes outweigh frames.
constexpr std::size_t kBlockBytes = 64 * 1024;
constexpr Tick kBlockTicks = 60 * kTicksPerSecond;
constexpr std::size_t kKeyframeBytes = 256 * 1024;
constexpr Tick kKeyframeTicks = 300 * kTicksPerSecond;
constexpr std::size_t kFrameBytesPerKeyframeByte = 4;

constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20U;
/// With the open tick's 250 ms, a crash at real time loses under a second.
constexpr std::chrono::milliseconds kLongestUnwritten{550};

/// A server that nobody uses then writes and syncs a block a minute, and not one a second.
constexpr Tick kIdleAfter = kBlockTicks;
constexpr std::chrono::seconds kLongestUnwrittenWhenIdle{60};

bool is_eventless(const Frame& frame) {
  return frame == Frame{.tick = frame.tick, .results = {.hash = frame.results.hash}};
}

}  // namespace

class Recorder::Writer {
 public:
  Writer(const std::string& path, IfPresent if_present, const RecordingHeader& header)
      : inherited_ticks_(header.past.empty() ? 0 : header.past.back().last_tick),
        scene_(header),
        file_(path, if_present) {
    if (const std::string cause = write(record::encode(header)); !cause.empty()) {
      throw CannotWriteRecording(
          fmt::format("cannot record to {}: {}", printable(file_.path()), cause));
    }
    // With signals blocked, a size limit or a closed pipe fails a write, and kills nobody.
    thread_ = start_worker_thread([this] { write_until_closed(); });
  }

  ~Writer() { close(nullptr); }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  const record::RecordingFile& file() const { return file_; }

  void add(const Frame& frame) {
    const std::lock_guard lock(mutex_);
    if (!failure_.empty()) return;
    present_ += std::ssize(frame.inputs.arrivals) - std::ssize(frame.inputs.departures);
    if (present_ != 0 || !is_eventless(frame)) last_busy_tick_ = frame.tick;
    const bool is_idle = frame.tick - last_busy_tick_ > kIdleAfter;
    const auto due = std::chrono::steady_clock::now() +
                     (is_idle ? kLongestUnwrittenWhenIdle : kLongestUnwritten);
    const bool is_due_sooner = encoder_.bytes() == 0 || due < seal_at_;
    if (is_due_sooner) seal_at_ = due;
    encoder_.add(frame);
    scene_.take(frame);
    if (encoder_.bytes() >= kBlockBytes || encoder_.ticks() >= kBlockTicks) seal();
    if (keyframe_is_due()) add_keyframe();
    if (queued_bytes_ > kMostQueuedBytes) fail("the disk cannot keep up");
    if (is_due_sooner || !queue_.empty()) work_.notify_one();
  }

  /// Returns why the recording is not whole, if it is not.
  std::string close(const Ending* ending) {
    if (!thread_.joinable()) return failure_;
    {
      const std::lock_guard lock(mutex_);
      seal();
      if (ending != nullptr && failure_.empty()) enqueue(record::encode(*ending, scene_.tick()));
      closed_ = true;
    }
    work_.notify_one();
    thread_.join();
    try {
      if (ending != nullptr || file_.has_begun()) file_.close();
    } catch (const std::system_error& error) {
      fail(error.what());
    }
    return failure_;
  }

 private:
  void enqueue(Block block) {
    queued_bytes_ += block.payload.size();
    queue_.push_back(std::move(block));
  }

  void seal() {
    if (encoder_.bytes() == 0) return;
    sealed_since_keyframe_ += encoder_.bytes();
    enqueue(encoder_.seal());
  }

  bool keyframe_is_due() const {
    const std::size_t bytes = sealed_since_keyframe_ + encoder_.bytes();
    return bytes >= kFrameBytesPerKeyframeByte * keyframe_bytes_ &&
           (bytes >= kKeyframeBytes || scene_.tick() - keyframe_tick_ >= kKeyframeTicks);
  }

  void add_keyframe() {
    seal();
    Block keyframe = record::encode(scene_.state());
    sealed_since_keyframe_ = 0;
    keyframe_bytes_ = keyframe.payload.size();
    keyframe_tick_ = scene_.tick();
    enqueue(std::move(keyframe));
  }

  void fail(const std::string& cause) {
    if (!failure_.empty()) return;
    failure_ = cause;
    log::error("{} ends here, and the session goes on: {}", printable(file_.path()), cause);
  }

  /// Returns the cause of a failure, if any.
  std::string write(const Block& block) {
    try {
      if (block.first_tick + block.ticks - 1 > inherited_ticks_) file_.begin();
      file_.append(packer_.pack(block, budget_.least_bytes_for(block)));
    } catch (const std::exception& error) {
      return error.what();
    }
    return {};
  }

  void write_until_closed() {
    std::unique_lock lock(mutex_);
    while (!closed_ || !queue_.empty()) {
      if (!queue_.empty()) {
        const Block block = std::move(queue_.front());
        queue_.pop_front();
        queued_bytes_ -= block.payload.size();
        lock.unlock();
        const std::string cause = write(block);
        lock.lock();
        if (!cause.empty()) return fail(cause);
      } else if (encoder_.bytes() == 0) {
        work_.wait(lock);
      } else if (work_.wait_until(lock, seal_at_) == std::cv_status::timeout) {
        seal();
      }
    }
  }

  Tick inherited_ticks_;  ///< A branch's own ticks follow these.
  Scene scene_;
  record::BlockPacker packer_;
  record::WriteBudget budget_;
  record::RecordingFile file_;
  std::mutex mutex_;
  std::condition_variable work_;
  record::FrameEncoder encoder_;
  std::chrono::steady_clock::time_point seal_at_;
  std::int64_t present_ = 0;
  Tick last_busy_tick_ = 0;
  std::size_t sealed_since_keyframe_ = 0;
  std::size_t keyframe_bytes_ = 0;
  Tick keyframe_tick_ = 0;
  std::deque<Block> queue_;
  std::size_t queued_bytes_ = 0;
  std::string failure_;
  bool closed_ = false;
  std::thread thread_;
};

RecordingHeader describe_session(const WorldSource& source, const WorldSpec& spec,
                                 std::uint64_t seed, const LossRates& loss) {
  return {.hamlet_version = hamlet_version(),
          .rules_version = spec.rules_version.value_or(kRulesVersion),
          .world = spec.name,
          .seed = seed,
          .loss = loss,
          .main_file = source.main_file(),
          .files = source.files(),
          .overrides = source.overrides(),
          .map = *spec.map,
          .places = spec.places,
          .items = spec.items,
          .has_doors = !spec.doors.empty()};
}

Recorder::Recorder(const std::string& path, IfPresent if_present, const RecordingHeader& header)
    : writer_(std::make_unique<Writer>(path, if_present, header)) {}

Recorder::~Recorder() = default;

const std::string& Recorder::path() const { return writer_->file().path(); }

bool Recorder::is_kept() const { return writer_->file().is_kept(); }

void Recorder::take(const Frame& frame) { writer_->add(frame); }

void Recorder::finish(const Ending& ending) {
  const std::string failure = writer_->close(&ending);
  if (failure.empty()) return;
  throw std::runtime_error(fmt::format("{} is not whole: {}", printable(path()), failure));
}

}  // namespace hamlet

#include "hamlet/agents/cast/language_model.h"

#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "agents/cast/model/endpoint.h"
#include "agents/cast/model/recorded_calls.h"
#include "base/worker_thread.h"

namespace hamlet {

class LanguageModel::Line {
 public:
  explicit Line(const ModelOptions& options) : options_(options), endpoint_(options) {}
  ~Line() {
    stop_ = true;
    if (worker_.joinable()) worker_.join();
  }
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  bool busy() const { return question_.has_value(); }

  bool ask(Turn& turn, const ModelQuestion& question) {
    cast::check_question(question);
    if (busy()) return false;
    const Tick now = turn.tick();
    const auto& recorded = options_.recorded;
    const cast::RecordedCall* call = recorded ? recorded->latest(turn.self().name, now) : nullptr;
    if (recorded && now < recorded->past_ends) {
      // Under new settings the question may be another, but the answer that was acted on stands.
      if (call == nullptr || call->asked <= asked_) return false;
    } else if (call != nullptr && (call->asked != now || call->hash != cast::hash_of(question))) {
      call = nullptr;
    }
    question_ = question;
    replayed_ = call;
    asked_ = call != nullptr ? call->asked : now;
    notes_.asked(turn.report(), asked_, question);
    if (call == nullptr) start(now);
    return true;
  }

  std::optional<ModelAnswer> answer(Turn& turn) {
    const std::optional<cast::ModelResult> result = busy() ? result_if_due(turn) : std::nullopt;
    if (!result) return std::nullopt;
    notes_.settled(turn.report(), asked_, turn.tick(), *result);
    const auto count = [&](const char* name, std::int64_t more) {
      turn.report().level("model", name, counts_[name] += static_cast<double>(more));
    };
    count("calls", result->calls);
    count("answers", result->failure.empty() ? 1 : 0);
    count("fallbacks", result->failure.empty() ? 0 : 1);
    count("prompt_tokens", result->prompt_tokens);
    count("answer_tokens", result->answer_tokens);
    const std::string schema = std::exchange(question_, std::nullopt).value().schema;
    if (!result->failure.empty()) return ModelAnswer{result->text, result->failure, {}};
    return cast::read_answer(result->text, schema);
  }

 private:
  void start(Tick now) {
    due_ = now + options_.latency;
    stop_ = false;
    std::packaged_task<cast::ModelResult()> task(
        [this, question = question_.value()] { return endpoint_.ask(question, stop_); });
    result_ = task.get_future();
    worker_ = start_worker_thread(std::move(task));
  }

  std::optional<cast::ModelResult> result_if_due(const Turn& turn) {
    using namespace std::chrono_literals;
    if (replayed_ != nullptr) {
      if (replayed_->answered) {
        return turn.tick() >= *replayed_->answered ? std::optional(replayed_->result)
                                                   : std::nullopt;
      }
      if (turn.tick() > options_.recorded->last_tick) {
        replayed_ = nullptr;
        start(turn.tick());
      }
      return std::nullopt;
    }
    if (turn.tick() < due_) return std::nullopt;
    const bool waits = options_.waits && !turn.world().deadline;
    while (result_.wait_for(waits ? 50ms : 0ms) != std::future_status::ready) {
      if (!waits) return std::nullopt;
      if (options_.interrupted && options_.interrupted()) stop_ = true;
    }
    worker_.join();
    return result_.get();
  }

  ModelOptions options_;
  cast::Endpoint endpoint_;  ///< The worker's, while that runs.
  cast::CallNotes notes_;
  std::map<std::string, double> counts_;

  std::optional<ModelQuestion> question_;
  Tick asked_ = 0;
  Tick due_ = 0;
  const cast::RecordedCall* replayed_ = nullptr;
  std::future<cast::ModelResult> result_;
  std::atomic<bool> stop_ = false;
  std::thread worker_;
};

LanguageModel::LanguageModel(ModelOptions options) {
  options.check();
  line_ = std::make_unique<Line>(options);
}

LanguageModel::~LanguageModel() = default;

bool LanguageModel::ask(Turn& turn, const ModelQuestion& question) {
  return line_->ask(turn, question);
}

std::optional<ModelAnswer> LanguageModel::answer(Turn& turn) { return line_->answer(turn); }

bool LanguageModel::busy() const { return line_->busy(); }

}  // namespace hamlet

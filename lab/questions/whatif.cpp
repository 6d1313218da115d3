#include "lab/questions/whatif.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "base/jobs/progress.h"
#include "base/output/shell.h"
#include "hamlet/proto/random.h"
#include "lab/questions/whatif_scope.h"

namespace hamlet::lab {
namespace {

/// The changes share a round's pairs of continuations, and the best go on to the next.
struct EliminationRound {
  std::size_t pairs;
  std::size_t survivors;
};

// At an effort of 1.
constexpr std::array kRounds{EliminationRound{500, 40}, EliminationRound{200, 12},
                             EliminationRound{140, 5}};
constexpr std::size_t kLeastPairsInRound = 2;
constexpr std::size_t kMostPairsInRound = 16;
constexpr std::size_t kPairsToConfirm = 80;
/// Where no change matters, at most this share of answers names one.
constexpr double kFalseFindings = 0.01;

/// How a change did against its baseline, seed by seed.
struct PairCounts {
  int pairs = 0;
  int with_change = 0;  ///< Those in which the match came.
  int without_change = 0;
  int prevented = 0;  ///< Those in which it came only without the change.
  std::optional<std::uint64_t> preventing_seed;

  int provoked() const { return prevented - (without_change - with_change); }
  double drop() const { return static_cast<double>(without_change - with_change) / pairs; }
};

struct Contender {
  const Change* change = nullptr;
  PairCounts counts;
  std::string failure;

  /// Between equals, the smaller and the later change is the better.
  auto merit() const { return std::tuple(counts.drop(), change->is_of_message(), change->fork); }
};

class ChangeSearch {
 public:
  ChangeSearch(const WhatIfQuestion& question, const Moment& match)
      : question_(question),
        scope_(scope_of(question, match, interruption_)),
        // Small enough to type.
        next_seed_(mix(question.seed, "whatif") % 900'000 + 1000) {
    for (const Change& change : scope_.changes) contenders_.push_back({&change});
  }

  WhatIfAnswer answer(const Match& match) {
    const auto effort = static_cast<std::size_t>(question_.effort);
    for (const auto [pairs, survivors] : kRounds) {
      if (contenders_.size() <= survivors) continue;
      play_pairs("Trying", std::clamp(pairs * effort / contenders_.size(), kLeastPairsInRound,
                                      kMostPairsInRound * effort));
      keep_best(survivors == kRounds.back().survivors ? survivors : survivors * effort);
    }
    // The luck that brought them this far must not count again.
    for (Contender& contender : contenders_) contender.counts = {};
    const std::size_t finalists = contenders_.size();
    play_pairs("Confirming", kPairsToConfirm * effort);
    return {match, scope_.terms.last_tick, scope_.changes.size(), judge(finalists), scope_.notes};
  }

 private:
  std::vector<ContinuationResult> play(const std::vector<Continuation>& continuations) {
    std::optional<Progress> progress;
    return play_continuations(scope_.terms, continuations, interruption_,
                              [&](std::size_t done, std::size_t total) {
                                if (!progress) progress.emplace(0, total, "continuations");
                                progress->show(done, 0);
                              });
  }

  /// The recorded seed would not restart the minds' chance, and so would favour the match.
  std::uint64_t fresh_seed() {
    if (next_seed_ == scope_.terms.era.seed) ++next_seed_;
    return next_seed_++;
  }

  void play_pairs(const char* doing, std::size_t pairs) {
    if (contenders_.empty()) return;
    Progress(0, 0).say(fmt::format("{} {} of {} changes, on {} new seeds each", doing,
                                   contenders_.size(), scope_.changes.size(), pairs));
    std::vector<Continuation> continuations;
    for (std::size_t i = 0; i < pairs; ++i) {
      const std::uint64_t seed = fresh_seed();
      for (const Contender& contender : contenders_) {
        continuations.push_back({contender.change, false, seed});
        continuations.push_back({contender.change, true, seed});
      }
    }
    const std::vector<ContinuationResult> results = play(continuations);
    for (std::size_t i = 0; i < results.size(); i += 2) {
      count(contenders_[i / 2 % contenders_.size()], continuations[i].seed, results[i],
            results[i + 1]);
    }
    drop_failures();
    std::ranges::stable_sort(contenders_, std::greater(), &Contender::merit);
  }

  static void count(Contender& contender, std::optional<std::uint64_t> seed,
                    const ContinuationResult& changed, const ContinuationResult& baseline) {
    if (contender.failure.empty()) {
      contender.failure = changed.failure.empty() ? baseline.failure : changed.failure;
    }
    PairCounts& counts = contender.counts;
    ++counts.pairs;
    counts.with_change += static_cast<int>(changed.match_comes);
    counts.without_change += static_cast<int>(baseline.match_comes);
    if (changed.match_comes || !baseline.match_comes) return;
    ++counts.prevented;
    if (!counts.preventing_seed) counts.preventing_seed = seed;
  }

  /// A continuation that breaks off has prevented nothing.
  void drop_failures() {
    const auto has_failed = [](const Contender& each) { return !each.failure.empty(); };
    const auto first = std::ranges::find_if(contenders_, has_failed);
    if (first == contenders_.end()) return;
    const std::string example = fmt::format("\"{}\": {}", first->change->text(), first->failure);
    const std::size_t failed = std::erase_if(contenders_, has_failed);
    if (failed == scope_.changes.size()) {
      throw std::runtime_error("no change could be played to the end, such as " + example);
    }
    scope_.notes.push_back(fmt::format(
        "Not judged, since a continuation failed: {} of the changes, such as {}", failed, example));
  }

  /// The same absence or trait from two ticks takes one place.
  void keep_best(std::size_t most) {
    std::set<std::tuple<Change::Kind, MessageId, std::string>> kept;
    std::vector<Contender> best;
    const bool is_last = most == kRounds.back().survivors;
    for (const Contender& contender : contenders_) {
      const Change& change = *contender.change;
      const bool is_new = kept.emplace(change.kind, change.message, change.words).second;
      if (best.size() < most && (is_new || !is_last)) best.push_back(contender);
    }
    contenders_ = std::move(best);
  }

  std::vector<JudgedChange> judge(std::size_t finalists) {
    std::vector<Continuation> as_recorded;
    as_recorded.reserve(contenders_.size());
    for (const Contender& contender : contenders_) as_recorded.push_back({contender.change});
    const std::vector<ContinuationResult> results = play(as_recorded);
    const Tick last = scope_.terms.last_tick;
    const auto ticks =
        last == Recording(question_.path).header().ticks ? std::nullopt : std::optional(last);

    std::vector<JudgedChange> judged;
    for (const auto& [change, counts, failure] : contenders_) {
      const ContinuationResult& plain = results[judged.size()];
      // McNemar's exact test, with Bonferroni's correction.
      const double chance = std::min(1.0, analysis::sign_test(counts.prevented, counts.provoked()) *
                                              static_cast<double>(finalists));
      const bool matters = chance <= kFalseFindings;
      const bool prevents = !plain.match_comes && plain.failure.empty();
      const auto seed = matters && !prevents ? counts.preventing_seed : std::nullopt;
      judged.push_back({.change = *change,
                        .continuations = counts.pairs,
                        .share = analysis::proportion(counts.with_change, counts.pairs),
                        .baseline = analysis::proportion(counts.without_change, counts.pairs),
                        .chance = chance,
                        .matters = matters,
                        .command = fmt::format("hamlet replay {} {}", shell_path(question_.path),
                                               change->options(seed, ticks)),
                        .command_prevents = prevents || seed.has_value()});
    }
    std::ranges::stable_sort(judged, std::greater(), &JudgedChange::matters);
    return judged;
  }

  const WhatIfQuestion& question_;
  Interruption interruption_;
  WhatIfScope scope_;
  std::uint64_t next_seed_;
  std::vector<Contender> contenders_;
};

}  // namespace

WhatIfAnswer ask_what_if(const WhatIfQuestion& question) {
  const Match match = first_match(question.path, question.pattern, question.from);
  return ChangeSearch(question, match.moment).answer(match);
}

}  // namespace hamlet::lab

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/affect/alma_settings.h"

namespace hamlet::affect::detail {

/// What ALMA remembers: a record of each appraisal, with the emotions that it elicited and, for
/// the others, the level at which they rested then. Instances never add up; the strongest shows.
class History {
 public:
  struct Instance {
    Felt now;
    std::uint64_t record = 0;
    double range = 0;  ///< How far above its baseline it began.
    int life = 0;      ///< In steps.
    int age = 0;
    std::size_t elicitor = 0;  ///< Its position in the table of elicitors.
  };

  explicit History(const AlmaSettings& settings) { configure(settings); }
  void configure(const AlmaSettings& settings);

  /// `resting` holds 0 for each emotion that is among `elicited`.
  void append(std::span<const Felt> elicited, std::string_view elicitor,
              const ByEmotion<double>& resting);
  /// Removes the newest such instance, and its exact twins, and returns its intensity.
  std::optional<double> consume(Emotion emotion, std::string_view elicitor);
  /// Drops every such instance to its baseline. Returns the intensity that the oldest had.
  std::optional<double> settle(Emotion emotion, std::string_view elicitor);
  void decay();

  /// As of the last append or decay. The intensity is 0 if no record has more.
  const Felt& strongest(Emotion emotion) const { return strongest_[emotion].felt; }
  /// Of the active instances that `elicitor` caused, as of the same moment.
  ByEmotion<double> strongest_from(std::string_view elicitor) const;
  const std::vector<Instance>& instances() const { return instances_; }
  std::size_t size() const { return resting_.size(); }

 private:
  struct Leader {
    Felt felt;
    std::uint64_t record = 0;

    void challenge(const Felt& rival, std::uint64_t rival_record);
  };

  /// One that no instance has is a free entry.
  struct Elicitor {
    std::string name;
    std::size_t instances = 0;
    ByEmotion<double> strongest;
  };

  /// The size of the table if it has no such name.
  std::size_t find_elicitor(std::string_view name) const;
  std::size_t add_elicitor(std::string_view name);
  double next_intensity(const Instance& instance) const;
  bool oldest_is_active() const;
  void drop_oldest();
  void compare_with_strongest(const Instance& instance);
  void find_strongest();

  DecayFunction function_{};
  double full_life_ = 0;  ///< In steps.
  std::size_t limit_ = 0;
  std::uint64_t oldest_ = 0;               ///< Records are numbered in order.
  std::deque<ByEmotion<double>> resting_;  ///< One for each record.
  std::vector<Instance> instances_;        ///< Oldest first.
  /// Resting levels never change, so their maxima are kept and a step need not visit them.
  ByEmotion<Leader> highest_resting_;
  ByEmotion<Leader> strongest_;
  std::vector<Elicitor> elicitors_;
  std::vector<std::size_t> name_hashes_;  ///< Of each elicitor, apart so that a search is quick.
  bool maxima_outdated_ = false;          ///< One of them may have been removed or lowered.
};

}  // namespace hamlet::affect::detail

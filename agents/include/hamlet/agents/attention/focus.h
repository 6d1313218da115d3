#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hamlet/agents/affect/emotion.h"

// The focus of attention of Signoretti and others (2010); see docs/studies/attention.md.
namespace hamlet::attention {

/// Which changes of an element's value are worth noticing.
enum class Watch : std::uint8_t { kNothing, kRise, kFall, kBoth };

/// One thing that the senses report.
struct Element {
  std::uint32_t id = 0;      ///< The same from one perception to the next, and once in each.
  float value = 0;           ///< From 0 to 1. An element that is not reported has 0.
  std::int32_t source = 0;   ///< The agent responsible for it, if any.
  std::uint8_t aspects = 0;  ///< Bit i says that it belongs to the aspect of interest i.
  Watch watch = Watch::kNothing;
};

struct FocusSettings {
  static constexpr std::size_t kMostAspects = 8;

  std::size_t limit = 600;        ///< The paper's l, at its peak.
  double share = 0.8;             ///< Its k: the part of the limit that goes by interest.
  std::vector<double> interests;  ///< For each aspect. They count as shares of their sum.
  /// What the interests turn into as the mood turns anxious. Empty leaves them as they are.
  std::vector<double> anxious_interests;
  double rise = 0.1;  ///< The least changes that are noticed.
  double fall = 0.1;
  double best_stress = 0.5;  ///< Its mu: where the limit peaks.
  double sharpness = 4;      ///< Its delta: how fast the limit falls on either side.

  /// Throws InputError.
  void check() const;
};

/// 0 for the most relaxed mood, 1 for the most anxious, and 0.5 for one as far from both.
double stress_of(const affect::Pad& mood);

/// Stands between an agent's senses and its reasoning, whatever those are.
class Focus {
 public:
  static constexpr std::uint32_t kMostIds = 1U << 24U;

  /// Throws InputError.
  explicit Focus(FocusSettings settings);

  /// The elements that get through, in the order given; the span lasts until the next call. Among
  /// equals the earlier wins. Throws InputError for an id or a value that is out of range.
  std::span<const Element> attend(std::span<const Element> elements, const affect::Pad& mood);

  std::size_t limit_at(double stress) const;
  /// They add up to 1.
  std::vector<double> interests_at(double stress) const;

 private:
  struct Trace {
    float value = 0;
    std::uint32_t perception = 0;  ///< In which it was last reported.
  };

  double interest_at(double stress, std::size_t aspect) const;
  /// Fills the head of surprises_, returns how many there are, and remembers the values.
  std::size_t list_surprises(std::span<const Element> elements);
  /// Checks an element, and makes room for its trace.
  void admit(const Element& element);
  /// Fills the head of candidates_, and returns how many there are.
  std::size_t list_aspect(std::span<const Element> elements, std::size_t aspect);
  /// From those not yet taken.
  void take_best(std::span<std::uint64_t> ranks, std::size_t room);

  FocusSettings settings_;
  std::vector<Trace> traces_;  ///< By id.
  std::uint32_t perceptions_ = 0;
  // The rest is kept between calls only for its memory.
  std::vector<std::uint64_t> surprises_;
  std::vector<std::uint64_t> candidates_;
  std::vector<std::uint64_t> taken_;  ///< A bit for each element.
  std::vector<Element> attended_;
};

}  // namespace hamlet::attention

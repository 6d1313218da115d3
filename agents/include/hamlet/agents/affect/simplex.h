#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/agents/affect/simplex_settings.h"

namespace hamlet::affect {

struct Consequence {
  std::string goal;
  double change = 0;  ///< From -1 to 1.
  std::string whose;  ///< Empty for the character's own goal.
};

/// An event as anyone would describe it: whose goals it helps or harms, and who brought it about.
struct Happening {
  std::string name;  ///< It settles the prospects of the same name.
  std::vector<Consequence> consequences;
  std::optional<Agency> agency;  ///< If it is a deed: the character's own, or the elicitor's.
  double likelihood = 0;         ///< Above 0, it is only a prospect.
  bool one_shot = false;         ///< A prospect that lapses with the next event.
  // Of a deed, each from 0 to 1.
  double responsibility = 1;
  double unexpectedness = 1;
  double publicness = 1;
};

/// Simulation of Personal Emotion Experience (Kessler and others, 2008); see
/// docs/reference/simplex.md. A copy carries on exactly as the original would.
class Simplex final : public AffectModel {
 public:
  /// Beyond these, the faintest relationship and the oldest prospect are forgotten.
  static constexpr std::size_t kMostOthers = 1024;
  static constexpr std::size_t kMostProspects = 256;

  /// Throws InputError if a setting is out of range.
  explicit Simplex(SimplexSettings settings = {});

  /// Derives emotions from the character's goals. Otherwise it is like appraise().
  std::span<const Felt> experience(const Happening& happening, std::string_view elicitor);
  /// Takes the desirability and the praiseworthiness as given, and lets the traits adjust them.
  /// A prospect is named after its elicitor.
  std::span<const Felt> appraise(const Eec& input, std::string_view elicitor) override;
  void step() override;

  double intensity(Emotion emotion) const override { return felt_[emotion]; }
  ByEmotion<double> intensities_towards(std::string_view elicitor) const override;
  std::optional<Felt> dominant() const override;
  Pad mood() const override { return mood_; }
  const Personality& personality() const override { return settings_.personality; }
  /// Takes the keys of SimplexSettings.
  void set(std::string_view key, std::string_view value) override;

  /// As they stand now.
  const std::vector<Goal>& goals() const { return goals_; }
  /// In any letter case. Throws InputError if there is no such goal.
  const Goal& goal(std::string_view name) const { return goals_[settings_.index_of_goal(name)]; }
  /// Those that are open, by name: the hope at first felt, or minus the fear.
  std::map<std::string, double> prospects() const;
  /// The origin for a stranger. Its pleasure is the character's sympathy.
  Pad relationship(std::string_view other) const;
  void set_relationship(std::string_view other, const Pad& relationship);

 private:
  struct Other {
    Pad relationship;
    ByEmotion<double> felt;
  };
  struct Prospect {
    std::string name;
    std::string elicitor;
    double expected = 0;   ///< Its desirability.
    double intensity = 0;  ///< Of its hope or fear at first.
    double felt = 0;       ///< What is left of that.
    bool one_shot = false;

    Emotion emotion() const { return expected > 0 ? Emotion::kHope : Emotion::kFear; }
  };

  void check(const Happening& happening) const;
  double desirability_of(const Consequence& consequence) const;
  double coloured(double desirability) const;
  double praiseworthiness_of(const Happening& deed) const;
  double standard_for(Agency agency) const;

  void expect(Prospect prospect, double likelihood);
  /// `quality` gives how far a prospect came true, from -1 to 1.
  void settle(std::string_view name, const std::function<double(const Prospect&)>& quality);
  void feel_fortune(double desirability, double sympathy, std::string_view whose);
  void feel_deed(double praiseworthiness, Agency agency, std::string_view elicitor);
  void feel_compounds(std::string_view elicitor);
  /// Returns the intensity, or 0 if that does not pass the threshold.
  double activate(Emotion emotion, double strength, std::string_view elicitor);
  /// Activates it, and lets it fade by itself.
  double feel(Emotion emotion, double strength, std::string_view elicitor);
  /// Feels it, and lets it draw the relationship with the one who caused it.
  void feel_caused(Emotion emotion, double strength, std::string_view elicitor);

  Other& other_to_change(std::string_view name);
  Pad attractor_of(Emotion emotion) const;
  double fading_of(Emotion emotion) const;
  void gather();
  void move_mood();

  SimplexSettings settings_;
  std::vector<Goal> goals_;
  std::map<std::string, Other, std::less<>> others_;
  std::vector<Prospect> prospects_;
  ByEmotion<double> felt_;
  Pad mood_;
  std::vector<Felt> elicited_;
};

}  // namespace hamlet::affect

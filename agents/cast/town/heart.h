#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "agents/cast/affect/report.h"
#include "agents/cast/town/acquaintances.h"
#include "hamlet/client/turn.h"

namespace hamlet::cast {

/// One emotion event, as it was perceived.
struct Occurrence {
  EventId event = 0;
  Acquaintance* cause = nullptr;
  Acquaintance* target = nullptr;  ///< Only if it befell someone else.
  Facts facts = 0;                 ///< Beyond those that follow from who took part.
  double strength = 1;
};

/// A character's emotions, mood and feelings. It keeps each acquaintance's `feeling` up to date.
class Heart {
 public:
  /// With no model, it takes the world's.
  Heart(const Rules& rules, const Role& character, Acquaintances& people,
        std::shared_ptr<affect::AffectModel> model);

  /// Lets the time up to `now` pass.
  void advance(Tick now);
  /// Appraises by the world's table, and reports it.
  void feel(Turn& turn, const Occurrence& occurrence);
  /// As feel(), but it is reported even if the world gives it no appraisal, since stories tell of
  /// it.
  void learn(Turn& turn, const Occurrence& news);
  /// The same for an event that is in no table. Its cause may be anything.
  void appraise(Turn& turn, const std::string& event, const std::string& cause,
                const affect::Eec& eec);
  /// Reports the levels and the flare, if they are due.
  void report(Turn& turn);

  /// Replaces the lasting feeling, and wipes out the trace of hostile acts.
  void set_feeling(Acquaintance& other, double feeling);
  affect::AffectModel& model() { return *model_; }

  affect::Pad mood() const { return model_->mood(); }
  /// What its talk to `other` gives away.
  Smilies smilies_for(const Acquaintance& other) const;

  /// What the mind is dealing with now. Each appraisal is reported with it; see ScopedGrounds.
  Attributes grounds;

 private:
  /// The one whom we love and the one who comes between, if the event has both.
  struct Triangle {
    Acquaintance* beloved = nullptr;
    Acquaintance* rival = nullptr;
  };

  Triangle triangle_of(const Occurrence& occurrence) const;
  void react(Turn& turn, const Occurrence& occurrence, const Reaction& reaction,
             Acquaintance* about, double feeling);
  void undergo(Turn& turn, const Occurrence& occurrence, const Impact& impact, Acquaintance* about);
  void report_appraisal(Turn& turn, Appraisal appraisal) const;
  void leave_mark(Acquaintance& other, double trace, bool provokes, Tick now) const;
  void remember(std::span<const affect::Felt> elicited, Acquaintance* about, Attributes& emotions);
  void elicit(const affect::Eec& eec, Acquaintance* about, Attributes& emotions);
  void refresh(Acquaintance& other) const;
  /// How much of the grudge goes in a tick. Only fondness wears one down.
  double fading_of(const Acquaintance& other) const;
  /// Whether their feeling stays as it is until something new happens. Ask just after a refresh.
  bool is_settled(const Acquaintance& other) const;
  /// Gives one who was set aside the ceiling that they would have had in mind.
  void catch_up(Acquaintance& other, Tick since) const;

  const Rules& rules_;
  const Role& character_;
  Acquaintances& people_;
  std::shared_ptr<affect::AffectModel> model_;
  affect::Simplex* simplex_;  ///< The model, if it derives emotions from goals.
  GoalReporter goal_reporter_;
  affect::Feelings feelings_;
  Tick now_ = kNever;
  Tick stepped_at_ = kNever;
  std::int64_t unspent_ms_ = 0;
};

/// While it lives, what the heart feels and what the character does rest on those grounds.
class ScopedGrounds {
 public:
  ScopedGrounds(Heart& heart, Attributes grounds)
      : heart_(heart), earlier_(std::exchange(heart.grounds, std::move(grounds))) {}
  ~ScopedGrounds() { heart_.grounds = std::move(earlier_); }
  ScopedGrounds(const ScopedGrounds&) = delete;
  ScopedGrounds& operator=(const ScopedGrounds&) = delete;

 private:
  Heart& heart_;
  Attributes earlier_;
};

}  // namespace hamlet::cast

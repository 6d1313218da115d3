#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/chat.h"
#include "hamlet/tests/cast/stage.h"

namespace hamlet::cast {

/// What held for one character at the end of a tick.
struct Moment {
  std::string state;
  std::string companion;
  std::string destination;
  std::string place;
  Vec3 location;
  std::vector<double> feelings;  ///< By seat, from 0.
};

template <class What>
struct Dated : What {
  Tick tick = 0;
};

struct Role {
  std::string name;
  std::vector<Moment> moments;  ///< By tick, from the first.
  std::vector<Dated<Transition>> transitions;
  std::vector<Dated<Appraisal>> appraisals;
  std::vector<Dated<Chat>> lines;
  std::vector<Dated<Event>> failures;
};

/// One whole run of a cast in the real world, as each mind reported it.
struct Story {
  std::vector<Role> roles;
  std::uint64_t hash = 0;

  std::size_t seat_of(std::string_view name) const;
  const Role& role(std::string_view name) const { return roles[seat_of(name)]; }
  double end_feeling(std::string_view of, std::string_view towards) const {
    return role(of).moments.back().feelings[seat_of(towards)];
  }
};

/// What a session would tell that member of the cast, so that a seed tells the same story here.
Welcome welcome_to(const WorldSpec& spec, std::size_t seat, std::uint64_t seed,
                   const LossRates& loss);

Story play(const Loaded& town, std::uint64_t seed, const LossRates& loss,
           const std::function<void(std::size_t seat, const Batch&)>& on_batch = {});

}  // namespace hamlet::cast

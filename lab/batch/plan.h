#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/run/run.h"

namespace hamlet::lab {

/// One `--vary`: a world's setting, `loss` or `loss.KIND`, with the values that it takes.
struct Sweep {
  std::string key;
  std::vector<std::string> values;

  /// The kinds of message whose loss it varies; none for a world's setting.
  std::vector<MessageKind> kinds_of_loss() const;
  /// The rates of those kinds at that value. Throws InputError.
  LossRates loss(const std::string& value) const;

  bool operator==(const Sweep&) const = default;
};

/// Reads "key=a,b". A comma inside brackets, braces or quotes belongs to its value.
Sweep parse_sweep(std::string_view text);

/// Every seed under every combination of the sweeps. Runs are numbered from 0, a combination
/// after another, and the last sweep varies fastest.
struct BatchPlan {
  static constexpr std::size_t kMostRuns = 1'000'000;
  static constexpr std::size_t kMostCombinations = 10'000;

  std::vector<std::string> settings;  ///< Each `--set`.
  std::vector<Sweep> sweeps;
  std::size_t seeds = 0;
  RunPlan first;  ///< The first run, but for what the sweeps change.
  bool records = true;
  /// In place of the grid: a baseline of each sweep's first value, and then one change at a time.
  bool one_at_a_time = false;

  /// Throws InputError.
  void check() const;

  std::size_t combinations() const;
  std::size_t runs() const { return combinations() * seeds; }
  std::size_t combination_of(std::size_t run) const { return run / seeds; }
  std::uint64_t seed_of(std::size_t run) const { return first.seed + (run % seeds); }

  /// A value for each sweep.
  std::vector<std::string> values(std::size_t combination) const;
  /// Such as "loss=0.1 speed=300". One at a time, it is "baseline" or the one key that differs.
  std::string label(std::size_t combination) const;
  std::vector<std::string> overrides(std::size_t combination) const;
  LossRates loss(std::size_t combination) const;
  /// What the run's files are called, without an extension.
  std::string name_of_run(std::size_t run) const;
  /// The reverse of name_of_run(); nothing if no run has that name.
  std::optional<std::size_t> run_named(std::string_view name) const;
};

}  // namespace hamlet::lab

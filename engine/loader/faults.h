#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace hamlet {

/// Gathers a file's faults, so that they can be fixed in one go. All that it throws is an
/// InputError with a line for each.
class Faults {
 public:
  /// Throws at once when there are too many to be of use.
  void add(const std::string& fault);
  /// For a fault that ends the reading.
  [[noreturn]] void stop(const std::string& fault);
  /// Runs a step, and adds the InputError that it throws, after `context`, so that later steps can
  /// still show theirs. Returns whether it threw none.
  bool attempt(const std::function<void()>& step, const std::string& context = {});

  bool empty() const { return lines_.empty(); }
  void throw_any() const;

 private:
  std::vector<std::string> lines_;
  std::size_t count_ = 0;  ///< With the repeats, which get no line.
  bool stopped_ = false;
};

}  // namespace hamlet

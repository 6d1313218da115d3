#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lab/run/option_values.h"

namespace CLI {
class App;
}

namespace hamlet::cli {

enum ExitStatus { kSuccess = 0, kFailure = 1, kBadInput = 2 };

enum class Need { kOptional, kRequired };

/// One subcommand's arguments. It wraps CLI11, whose header costs seconds in each file. A name
/// without dashes is positional. `value` names the value in the help, such as "FILE".
class Subcommand {
 public:
  using Parser = std::function<void(const std::string&)>;

  Subcommand(CLI::App& app, int& status) : app_(&app), status_(&status) {}

  const std::string& name() const;

  void flag(const std::string& name, bool& target, const std::string& help);
  /// An InputError from the parser is shown with the option's name.
  void option(const std::string& name, const std::string& value, Parser parser,
              const std::string& help, Need need = Need::kOptional);
  void option(const std::string& name, const std::string& value, std::string& target,
              const std::string& help, Need need = Need::kOptional);
  // These two may be given many times.
  void each(const std::string& name, const std::string& value, Parser parser,
            const std::string& help);
  void list(const std::string& name, const std::string& value, std::vector<std::string>& target,
            const std::string& help, Need need = Need::kOptional);

  /// `Integer` is an integer type or an optional one.
  template <class Integer>
  void integer(const std::string& name, Integer& target, std::int64_t least, std::int64_t most,
               const std::string& help, Need need = Need::kOptional) {
    const auto parser = [&target, least, most](const std::string& text) {
      assign(target, lab::integer_in_range(text, least, most));
    };
    option(name, "N", parser, help, need);
  }

  /// Once the arguments have been parsed.
  bool was_given(const std::string& name) const;
  /// Each value that an option was given; none if the command has no such option.
  std::vector<std::string> values_of(const std::string& name) const;
  /// The options of one value that were given again, with another.
  std::vector<std::string> replaced_options() const;
  /// Throws InputError if one of these was given. `why` follows its name.
  void refuse(const std::vector<std::string>& names, const std::string& why) const;

  void examples(const std::vector<std::string>& lines);
  /// The action returns the exit status, or throws: InputError exits 2, anything else 1.
  void runs(std::function<int()> action);

 private:
  template <class Integer>
  static void assign(Integer& target, std::int64_t value) {
    if constexpr (requires { typename Integer::value_type; }) {
      target = static_cast<typename Integer::value_type>(value);
    } else {
      target = static_cast<Integer>(value);
    }
  }

  CLI::App* app_;
  int* status_;
};

class CommandLine {
 public:
  CommandLine(const std::string& description, const std::string& version);
  ~CommandLine();

  void examples(const std::vector<std::string>& lines);
  Subcommand add(const std::string& name, const std::string& description);
  /// Sets a check that runs on any subcommand's arguments before its action, and may throw as that
  /// would.
  void checks(std::function<void(const Subcommand&)> check);
  /// Parses, runs the chosen subcommand and reports any error. Returns the exit status.
  int run(int argc, char** argv);

 private:
  std::unique_ptr<CLI::App> app_;
  int status_ = kSuccess;
};

}  // namespace hamlet::cli

#include "cli/command_line.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

int report_error(std::string_view message, ExitStatus status) {
  std::fflush(stdout);
  for (const std::string_view line : split_lines(message)) {
    std::fputs(fmt::format("hamlet: {}\n", printable(line)).c_str(), stderr);
  }
  return status;
}

/// A reader that goes away, such as `head`, must not keep a command from finishing its files. A
/// handler, unlike SIG_IGN, does not pass to the programs that the command starts.
void survive_closed_pipes() {
  std::signal(SIGPIPE, [](int) {});
}

bool reader_has_gone(int file) {
  pollfd output{file, 0, 0};
  return ::poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

Subcommand::Parser naming_option(const std::string& name, Subcommand::Parser parser) {
  return [name, parser = std::move(parser)](const std::string& text) {
    try {
      parser(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  };
}

}  // namespace

const std::string& Subcommand::name() const { return app_->get_name(); }

void Subcommand::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
}

void Subcommand::option(const std::string& name, const std::string& value, Parser parser,
                        const std::string& help, Need need) {
  app_->add_option_function<std::string>(name, naming_option(name, std::move(parser)), help)
      ->type_name(value)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
      ->required(need == Need::kRequired);
}

void Subcommand::option(const std::string& name, const std::string& value, std::string& target,
                        const std::string& help, Need need) {
  option(name, value, [&target](const std::string& text) { target = text; }, help, need);
}

void Subcommand::each(const std::string& name, const std::string& value, Parser parser,
                      const std::string& help) {
  const auto parse_all = [parse = naming_option(name, std::move(parser))](const auto& texts) {
    for (const std::string& text : texts) parse(text);
  };
  app_->add_option_function<std::vector<std::string>>(name, parse_all, help)
      ->type_name(value)
      ->allow_extra_args(false);
}

void Subcommand::list(const std::string& name, const std::string& value,
                      std::vector<std::string>& target, const std::string& help, Need need) {
  app_->add_option(name, target, help)
      ->type_name(value)
      ->allow_extra_args(!name.starts_with('-'))
      ->required(need == Need::kRequired);
}

bool Subcommand::was_given(const std::string& name) const { return app_->count(name) != 0; }

std::vector<std::string> Subcommand::values_of(const std::string& name) const {
  const CLI::Option* option = app_->get_option_no_throw(name);
  return option != nullptr ? option->results() : std::vector<std::string>();
}

std::vector<std::string> Subcommand::replaced_options() const {
  std::vector<std::string> names;
  for (const CLI::Option* option : app_->get_options()) {
    const std::vector<std::string>& values = option->results();
    if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast &&
        std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
      names.push_back(option->get_name());
    }
  }
  return names;
}

void Subcommand::refuse(const std::vector<std::string>& names, const std::string& why) const {
  for (const std::string& name : names) {
    if (was_given(name)) throw InputError(fmt::format("{} {}", name, why));
  }
}

void Subcommand::examples(const std::vector<std::string>& lines) {
  app_->footer("Examples:\n  " + join(lines, "\n  "));
}

void Subcommand::runs(std::function<int()> action) {
  app_->callback([status = status_, action = std::move(action)] { *status = action(); });
}

CommandLine::CommandLine(const std::string& description, const std::string& version)
    : app_(std::make_unique<CLI::App>(description, "hamlet")) {
  app_->set_version_flag("--version", "hamlet " + version);
  app_->require_subcommand(1);
}

CommandLine::~CommandLine() = default;

void CommandLine::examples(const std::vector<std::string>& lines) {
  Subcommand(*app_, status_).examples(lines);
}

Subcommand CommandLine::add(const std::string& name, const std::string& description) {
  return {*app_->add_subcommand(name, description), status_};
}

void CommandLine::checks(std::function<void(const Subcommand&)> check) {
  app_->parse_complete_callback([this, check = std::move(check)] {
    for (CLI::App* chosen : app_->get_subcommands()) check(Subcommand(*chosen, status_));
  });
}

int CommandLine::run(int argc, char** argv) {
  survive_closed_pipes();
  try {
    if (argc > 1 && std::string_view(argv[1]) == "help") {
      std::vector<std::string> reversed{"--help"};
      if (argc > 2) reversed.emplace_back(argv[2]);
      app_->parse(reversed);
    }
    app_->parse(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status_;
    const std::string cause = std::strerror(errno);
    if (reader_has_gone(STDOUT_FILENO)) return status_;
    return report_error("cannot write the output: " + cause, kFailure);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    if (const auto chosen = app_->get_subcommands(); !chosen.empty()) {
      return report_error(
          fmt::format("{} (see 'hamlet {} --help')", error.what(), chosen.front()->get_name()),
          kBadInput);
    }
    if (argc < 2) {
      std::fputs(app_->help().c_str(), stderr);
      return kBadInput;
    }
    std::vector<std::string> names;
    for (const CLI::App* command : app_->get_subcommands({})) names.push_back(command->get_name());
    return report_error(fmt::format("{} is not a command{} (see 'hamlet --help')", quote(argv[1]),
                                    did_you_mean(argv[1], names)),
                        kBadInput);
  } catch (const InputError& error) {
    return report_error(error.what(), kBadInput);
  } catch (const std::system_error& error) {
    // fmt::print throws, so the command stopped there, and ends as SIGPIPE would have ended it.
    constexpr int kKilledBySignal = 128;
    if (error.code().value() == EPIPE && reader_has_gone(STDOUT_FILENO))
      return kKilledBySignal + SIGPIPE;
    return report_error(error.what(), kFailure);
  } catch (const std::exception& error) {
    return report_error(error.what(), kFailure);
  }
}

}  // namespace hamlet::cli

#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// What libFuzzer and the ordinary tests both run; see docs/internals/testing.md.
namespace hamlet::fuzz {

struct Target {
  std::string_view name;
  /// Takes any bytes. An exception that comes out of it is a finding.
  void (*run)(std::string_view input);
  /// Inputs to start from, made of this tree's own files.
  std::vector<std::string> (*seeds)();
};

extern const Target kAgentSpeak;
extern const Target kChat;
extern const Target kMaps;
extern const Target kProtocol;
extern const Target kRecording;
extern const Target kScripts;
extern const Target kWorlds;

/// `property` says what should have held, and `evidence` shows what it did not hold for.
inline void require(bool holds, std::string_view property, std::string_view evidence = {}) {
  if (!holds) throw std::logic_error(std::string(property) + ": " + std::string(evidence));
}

/// The contents of the checkout's files under a folder, whose names end so, in order of their
/// paths.
std::vector<std::string> samples(std::string_view folder, std::string_view ending);

/// Several files in one input: the main one, then each other after a line `==> NAME`.
using Files = std::map<std::string, std::string>;
Files unbundle(std::string_view input, const std::string& main_file);
std::string bundle(const Files& files, const std::string& main_file);

}  // namespace hamlet::fuzz

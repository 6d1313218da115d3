#include "teach/grader/prints.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/output/bounded_log.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {

std::vector<Print> read_prints(const std::filesystem::path& log, const std::string& seat,
                               const LogLengths& lengths, Tick last_tick) {
  constexpr std::size_t kFirstLines = 1000;
  constexpr std::size_t kLastLines = 100;
  constexpr std::size_t kMostLineBytes = 300;
  const std::string text = read_file(log, 2 * BoundedLog::kHeadBytes);
  std::vector<std::string_view> lines = split_lines(text);
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  std::vector<Print> prints;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == kFirstLines && lines.size() > kFirstLines + kLastLines) {
      i = lines.size() - kLastLines;
      prints.push_back(
          {prints.back().tick, seat, fmt::format("[{} lines are left out]", i - kFirstLines)});
    }
    // Past its head, a place in the log no longer tells how much had been printed.
    const auto start = static_cast<std::uint64_t>(lines[i].data() - text.data());
    const auto then = start < BoundedLog::kHeadBytes ? lengths.upper_bound(start) : lengths.end();
    prints.push_back({then == lengths.end() ? last_tick : then->second, seat,
                      std::string(lines[i].substr(0, kMostLineBytes))});
  }
  return prints;
}

}  // namespace hamlet::course

#pragma once

#include <memory>
#include <string>

#include "agents/cast/model/recorded_calls.h"
#include "base/descriptor.h"

namespace hamlet::lab {

/// What language models answered in a recording, as far as that can be read.
std::shared_ptr<cast::RecordedCalls> recorded_calls(const std::string& path);

/// While it lives, the programs that this one starts find the answers by HAMLET_MODEL_ANSWERS.
class OfferedAnswers {
 public:
  /// Throws std::system_error.
  explicit OfferedAnswers(const cast::RecordedCalls& calls);
  ~OfferedAnswers();
  OfferedAnswers(const OfferedAnswers&) = delete;
  OfferedAnswers& operator=(const OfferedAnswers&) = delete;

  const std::string& path() const { return path_; }

 private:
  Descriptor file_;  ///< In memory, so that nothing is left behind.
  std::string path_;
};

}  // namespace hamlet::lab

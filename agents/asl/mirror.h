#pragma once

#include <map>
#include <string>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/reporter.h"

namespace hamlet::asl {

/// Printable, and cut after about so many bytes.
std::string clipped(std::string text, std::size_t most);

/// Reports an agent's beliefs and intentions as trees of notes, for the viewer.
class Mirror {
 public:
  void reflect(const bdi::Agent& agent, Reporter& reporter);

 private:
  std::map<std::string, std::string> shown_;
};

}  // namespace hamlet::asl

#include "lab/run/json.h"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/unseen.h"

namespace hamlet::lab {

Json json_of(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json json_of(const Attributes& attributes) {
  Json object = Json::object();
  for (const auto& [name, value] : attributes) object[name] = json_of(value);
  return object;
}

Json messages_json(const Summary& summary) {
  Json messages;
  for (const MessageKind kind : kMessageKinds) {
    const auto [sent, lost] = summary.messages[static_cast<std::size_t>(kind)];
    messages[std::string(name_of(kind))] = {{"sent", sent}, {"lost", lost}};
  }
  return messages;
}

std::string line_of(const Json& document) {
  return printable_json(document.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json json_of(const Summary& summary) {
  // An ordered object finds a key by walking its members, which is too slow for a crowd.
  Json::object_t agents;
  for (const auto& [name, agent] : summary.agents) {
    agents.emplace_back(name, Json{{"pid", agent.pid ? Json(*agent.pid) : Json()},
                                   {"missed_ticks", agent.missed_ticks},
                                   {"feelings", agent.feelings},
                                   {"emotions", agent.emotions}});
    if (agent.model.empty()) continue;
    Json& model = agents.back().second["model"];
    for (const auto& [what, count] : agent.model) model[what] = std::llround(count);
    if (!agent.model_failure.empty()) model["last_failure"] = agent.model_failure;
  }
  return {{"world", summary.world},
          {"seed", summary.seed},
          {"ticks", summary.ticks},
          {"hash", fmt::format("{:016x}", summary.hash)},
          {"complete", summary.ending.complete},
          {"reason", summary.ending.reason},
          {"agents", std::move(agents)},
          {"messages", messages_json(summary)},
          {"outcome", json_of(summary.ending.outcome)}};
}

std::string summary_json(const Summary& summary, const Attributes& extra,
                         const std::vector<Handover>& handovers) {
  Json document = json_of(summary);
  document.update(json_of(extra));
  for (const auto& [name, from, to] : handovers) {
    document["handovers"].push_back({{"name", name}, {"from", from}, {"to", to}});
  }
  return line_of(document);
}

std::string attributes_json(const Attributes& attributes) { return line_of(json_of(attributes)); }

}  // namespace hamlet::lab

#include "native/minds/turn_json.h"

#include "proto/received_map.h"

namespace hamlet::native {
namespace {

template <class Triple>
Triple triple_from(const Json& axes) {
  return {axes.at(0), axes.at(1), axes.at(2)};
}

Value value_from(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return value.get<Field>();
}

Attributes attributes_from(const Json& pairs) {
  Attributes attributes;
  for (const Json& pair : pairs) attributes.push_back({pair.at(0), value_from(pair.at(1))});
  return attributes;
}

Body body_from(const Json& fields) {
  return {fields.at(0),
          fields.at(1),
          triple_from<Vec3>(fields.at(2)),
          triple_from<Vec3>(fields.at(3)),
          fields.at(4),
          attributes_from(fields.at(5))};
}

Item item_from(const Json& fields) {
  return {fields.at(0), fields.at(1), triple_from<Vec3>(fields.at(2))};
}

Json attributes_json(const Attributes& attributes) {
  Json pairs = Json::array();
  for (const auto& [name, value] : attributes) {
    pairs.push_back(
        Json::array({name, std::visit([](const auto& held) { return Json(held); }, value)}));
  }
  return pairs;
}

/// Lists a command's fields.
struct FieldList {
  Json values = Json::array();

  void operator()(std::int32_t number, const CommandField& /*field*/) { values.push_back(number); }
  void operator()(const std::string& text, const CommandField& /*field*/) {
    values.push_back(text);
  }
  void operator()(Vec3 at, const CommandField& /*field*/) { values.push_back({at.x, at.y, at.z}); }
  void operator()(const Attributes& attributes, const CommandField& /*field*/) {
    values.push_back({{"pairs", attributes_json(attributes)}});
  }
  template <class Variant>
  void one_of(const Variant& value, std::initializer_list<CommandField> /*fields*/) {
    std::visit([this](const auto& held) { (*this)(held, {}); }, value);
  }
};

}  // namespace

Welcome welcome_from(const Json& fields) {
  Welcome welcome{.id = fields.at("id"),
                  .name = fields.at("name"),
                  .world = fields.at("world"),
                  .seed = fields.at("seed")};
  if (const Json& deadline = fields.at("deadline"); !deadline.is_null()) {
    welcome.deadline = deadline.get<double>();
  }
  Grid map{triple_from<Cell>(fields.at("size")), fields.at("cells")};
  if (!map.cells.empty()) welcome.map = std::make_shared<const Grid>(received_map(std::move(map)));
  for (const Json& place : fields.at("places")) {
    welcome.places.push_back({place.at(0), triple_from<Cell>(place.at(1)),
                              triple_from<Cell>(place.at(2)), triple_from<Cell>(place.at(3))});
  }
  return welcome;
}

Batch batch_from(const Json& fields) {
  Batch batch{.tick = fields.at("tick"),
              .last = fields.at("last"),
              .missed = fields.at("missed"),
              .self = body_from(fields.at("me")),
              .place = fields.at("place"),
              .moving = fields.at("moving"),
              .percepts = attributes_from(fields.at("percepts"))};
  for (const Json& each : fields.at("carried")) batch.carried.push_back(item_from(each));
  for (const Json& each : fields.at("agents")) batch.agents.push_back(body_from(each));
  for (const Json& each : fields.at("items")) batch.items.push_back(item_from(each));
  for (const Json& each : fields.at("speech")) {
    batch.speech.push_back({each.at(0), each.at(1), each.at(2)});
  }
  for (const Json& each : fields.at("events")) {
    batch.events.push_back({each.at(0), each.at(1), each.at(2), each.at(3),
                            each.at(4).is_null() ? std::nullopt : std::optional(item_from(each[4])),
                            attributes_from(each.at(5))});
  }
  return batch;
}

Json reply_json(const Reply& reply) {
  Json commands = Json::array();
  for (const Command& command : reply.commands) {
    FieldList list;
    std::visit([&](const auto& kind) { kind.fields(kind, list); }, command);
    commands.push_back(Json::array({command.index(), std::move(list.values)}));
  }
  Json transitions = Json::array();
  for (const auto& [from, to, reason] : reply.report.transitions) {
    transitions.push_back(Json::array({from, to, reason}));
  }
  Json appraisals = Json::array();
  for (const auto& [event, cause, target, variables, emotions, grounds] : reply.report.appraisals) {
    appraisals.push_back(Json::array({event, cause, target, attributes_json(variables),
                                      attributes_json(emotions), attributes_json(grounds)}));
  }
  Json reasons = Json::array();
  for (const auto& [deed, detail, text, grounds] : reply.report.reasons) {
    reasons.push_back(Json::array({deed, detail, text, attributes_json(grounds)}));
  }
  Json levels = Json::array();
  for (const auto& [group, name, value] : reply.report.levels) {
    levels.push_back(Json::array({group, name, value}));
  }
  return {{"commands", std::move(commands)},     {"transitions", std::move(transitions)},
          {"appraisals", std::move(appraisals)}, {"reasons", std::move(reasons)},
          {"levels", std::move(levels)},         {"notes", attributes_json(reply.report.notes)}};
}

}  // namespace hamlet::native

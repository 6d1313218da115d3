#include "engine/world/tick.h"

#include <bit>

#include "hamlet/proto/random.h"

namespace hamlet {
namespace {

struct Hasher {
  std::uint64_t hash;

  void add(std::int64_t value) { hash = mix(hash, static_cast<std::uint64_t>(value)); }
  void add(const std::string& text) { hash = mix(hash, text); }
  void add(Vec3 location) { add_all(location.x, location.y, location.z); }
  void add(const Pose& pose) { add_all(pose.agent, pose.location, pose.yaw); }
  void add(const Utterance& said) { add_all(said.speech.from, said.speech.text, said.heard_by); }

  void add(const Score& score) { add_all(score.agent, score.points); }
  void add(const Mark& mark) { add_all(mark.name, mark.kind, mark.location, mark.label); }
  void add(const FieldChange& change) { add_all(change.name, change.cells, change.values); }
  void add(const CellChange& change) { add_all(change.index, change.kind); }
  void add(const Attribute& attribute) { add_named(attribute.name, attribute.value); }

  void add_named(const std::string& name, const Value& any) {
    add_all(name, static_cast<std::int64_t>(any.index()));
    std::visit(Overloaded{[&](double number) { add(std::bit_cast<std::int64_t>(number)); },
                          [&](const auto& value) { add(value); }},
               any);
  }

  void add(const Event& event) {
    add_all(event.kind, event.actor, event.target, event.detail, event.attributes);
    if (event.item) add_all(event.item->id, event.item->kind, event.item->location);
  }

  template <class Element>
  void add(const std::vector<Element>& list) {
    add(std::ssize(list));
    for (const Element& element : list) add(element);
  }

  template <class... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }
};

}  // namespace

std::uint64_t extend_hash(std::uint64_t hash, const Results& results) {
  Hasher hasher{hash};
  hasher.add_all(results.poses, results.speech, results.events);
  if (const DisplayChanges& shown = results.display; !results.scores.empty() || !shown.empty()) {
    hasher.add_all(results.scores, shown.fields, shown.marks, shown.figures, shown.ending);
  }
  if (!results.cells.empty()) hasher.add(results.cells);
  return hasher.hash;
}

std::uint64_t extend_hash(std::uint64_t hash, const std::map<std::string, Value>& notes) {
  Hasher hasher{hash};
  for (const auto& [name, value] : notes) hasher.add_named(name, value);
  return hasher.hash;
}

}  // namespace hamlet

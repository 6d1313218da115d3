#include "agents/affect/values.h"
#include "hamlet/agents/attention/focus.h"
#include "native/minds/mind.h"

namespace hamlet::native {
namespace {

affect::Pad mood_from(const Json& axes) {
  const affect::Pad mood{axes.at(0), axes.at(1), axes.at(2)};
  affect::require_unit_axes("the mood", mood);
  return mood;
}

double stress_in(const Json& mood) { return attention::stress_of(mood_from(mood)); }

/// Its source is its index, by which Python finds its own element again.
attention::Element element_from(const Json& fields, std::size_t index, std::size_t aspects) {
  affect::require_between("an element's id", fields.at(0), 0, attention::Focus::kMostIds - 1);
  affect::require_between("an element's value", fields.at(1), 0, 1);
  attention::Element element{
      .id = fields.at(0), .value = fields.at(1), .source = static_cast<std::int32_t>(index)};
  for (const Json& aspect : fields.at(2)) {
    affect::require_between("an element's aspect", aspect, 0, static_cast<double>(aspects - 1));
    element.aspects |= static_cast<std::uint8_t>(1U << aspect.get<unsigned>());
  }
  element.watch = static_cast<attention::Watch>(affect::index_of_choice(
      fields.at(3).get<std::string>(), {"nothing", "rise", "fall", "both"}, "watch"));
  return element;
}

}  // namespace

void add_focus(Mind& mind, const Json& settings) {
  affect::require_between("the limit", settings.at("limit"), 1, attention::Focus::kMostIds);
  const auto focus = std::make_shared<attention::Focus>(
      attention::FocusSettings{.limit = settings.at("limit"),
                               .share = settings.at("share"),
                               .interests = settings.at("interests"),
                               .anxious_interests = settings.at("anxious_interests"),
                               .rise = settings.at("rise"),
                               .fall = settings.at("fall"),
                               .best_stress = settings.at("best_stress"),
                               .sharpness = settings.at("sharpness")});
  mind.methods["attend"] = [focus, aspects = settings.at("interests").size()](const Json& in) {
    std::vector<attention::Element> elements;
    for (const Json& each : in.at(0)) {
      elements.push_back(element_from(each, elements.size(), aspects));
    }
    Json indices = Json::array();
    for (const auto& each : focus->attend(elements, mood_from(in.at(1)))) {
      indices.push_back(each.source);
    }
    return indices;
  };
  mind.methods["stress"] = [](const Json& in) { return Json(stress_in(in.at(0))); };
  mind.methods["limit"] = [focus](const Json& in) {
    return Json(focus->limit_at(stress_in(in.at(0))));
  };
  mind.methods["interests"] = [focus](const Json& in) {
    return Json(focus->interests_at(stress_in(in.at(0))));
  };
}

}  // namespace hamlet::native

#include "teach/grader/lesson.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/files.h"
#include "engine/loader/reader.h"
#include "engine/loader/script_words.h"
#include "engine/loader/settings.h"
#include "engine/loader/source.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/run/loaded_world.h"
#include "proto/limits.h"
#include "teach/grader/moments.h"

namespace hamlet::course {
namespace {

constexpr const char* kLessonFile = "lesson.toml";
constexpr double kLongestWindow = 100'000;
constexpr std::int64_t kUnlimited = 1'000'000;

/// A misspelt word would match nothing, so a check could never pass, or a rule never be broken.
class Vocabulary {
 public:
  Vocabulary(const lab::LoadedWorld& world, const Lesson& lesson)
      : source_(world.source),
        lesson_(lesson),
        agents_(world.spec.cast_names()),
        places_(world.spec.place_names()),
        doors_(world.spec.door_names()),
        items_(possible_item_kinds(world.spec)),
        acts_(script_words(world.spec)) {
    agents_.insert(agents_.end(), lesson.seats.begin(), lesson.seats.end());
    std::erase_if(acts_, [](const std::string& word) { return word != upper(word); });
  }

  void check(const Section& table, const Pattern& pattern) const {
    check(table, "kind", pattern.kind, moment_kinds(), false);
    check(table, "by", pattern.by, agents_);
    check(table, "to", pattern.to, agents_);
    check(table, "in", pattern.in, places_);
    if (pattern.kind == "enter" || pattern.kind == "at")
      check(table, "text", pattern.text, places_);
    if (pattern.kind == "command") check(table, "text", pattern.text, command_names());
    if (pattern.kind == "act") check(table, "text", pattern.text, acts_, false);
    if (is_listed({"pick_up", "drop", "give", "appear", "vanish"}, pattern.kind))
      check(table, "text", pattern.text, items_, false);
    if (pattern.kind.starts_with("door_")) check(table, "text", pattern.text, doors_, false);
  }

 private:
  /// Where not all words can be known, only a near miss that no other file has is a fault.
  void check(const Section& table, std::string_view key, std::string_view choices,
             const std::vector<std::string>& known, bool knows_all = true) const {
    for (const std::string_view word : split(choices, '|')) {
      const auto is_word = [&](const std::string& name) { return equals_any_case(name, word); };
      if (word.empty() || word.find_first_of("$*") != std::string_view::npos ||
          std::ranges::any_of(known, is_word)) {
        continue;
      }
      const std::string guess = did_you_mean(word, known);
      if (!knows_all && (guess.empty() || is_in_other_files(word))) continue;
      table.fault(key, fmt::format("{} never comes up in this lesson{}", quote(word),
                                   guess.empty() ? "; it has: " + join(known, ", ") : guess));
    }
  }

  /// The world's, the solutions and the lesson's text.
  bool is_in_other_files(std::string_view word) const {
    for (const auto& [name, text] : source_.files()) {
      if (has_word(text, word)) return true;
    }
    std::vector<fs::path> files = lesson_.sources("solution");
    files.push_back(lesson_.folder / "README.md");
    return std::ranges::any_of(files, [&](const fs::path& file) {
      return fs::exists(file) && has_word(read_text_file(file, WorldSource::kMostFileBytes), word);
    });
  }

  const WorldSource& source_;
  const Lesson& lesson_;
  std::vector<std::string> agents_;
  std::vector<std::string> places_;
  std::vector<std::string> doors_;
  std::vector<std::string> items_;
  std::vector<std::string> acts_;
};

Pattern read_pattern(const Section& table, const Vocabulary& vocabulary) {
  Pattern pattern{lower(table.text("kind")),
                  table.text("by", ""),
                  table.text("to", ""),
                  table.text("text", ""),
                  table.text("in", ""),
                  table.number("nearer", 0, kLongestWindow, 0),
                  table.number("farther", 0, kLongestWindow, 0),
                  table.number("from", 0, kLongestWindow, 0)};
  vocabulary.check(table, pattern);
  return pattern;
}

Quota read_quota(const Section& table, const Vocabulary& vocabulary) {
  Quota quota{read_pattern(table, vocabulary),
              table.integer("at_least", 0, kUnlimited, table.has("at_most") ? 0 : 1),
              table.integer("at_most", 0, kUnlimited, kUnlimited)};
  if (quota.at_most < quota.at_least) table.fault("at_most", "it is less than at_least");
  return quota;
}

Check read_check(const Section& table, const Vocabulary& vocabulary) {
  Check check{table.text("name"), table.text("hint", ""), table.number("points", 0, 1000, 0)};
  check.expect = read_quota(table.section("expect"), vocabulary);
  if (!table.has("each")) return check;
  check.each = read_pattern(table.section("each"), vocabulary);
  if (table.has("given")) {
    check.given = read_quota(table.section("given"), vocabulary);
    check.given_seconds = table.section("given").number("seconds", 0, kLongestWindow);
  }
  if (table.has("unless")) check.unless = read_pattern(table.section("unless"), vocabulary);
  check.after = table.number("after", -kLongestWindow, kLongestWindow, 0);
  check.within = table.number("within", 0, kLongestWindow, kLongestWindow);
  check.detour = table.number("detour", 0, 100, 0);
  check.first = table.flag("first", false);
  check.enough = table.number("enough", 0.01, 1, 1);
  return check;
}

Lesson read_lesson(const fs::path& folder) {
  WorldSource source = WorldSource::open(folder / kLessonFile);
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  const Section root = reader.root();
  Lesson lesson{fs::canonical(folder).filename(), root.text("title"), fs::canonical(folder),
                root.texts("seats")};
  if (lesson.seats.empty()) lesson.seats = {"Ada"};
  try {
    lesson.loss = parse_loss(root.text("loss", "0"));
  } catch (const InputError& error) {
    root.fault("loss", error.what());
  }
  for (const std::string& seat : lesson.seats) {
    if (const auto error = check_name(seat)) root.fault("seats", error->text);
  }
  const lab::LoadedWorld world = lab::load_world(WorldSource::open(lesson.folder));
  if (world.spec.ticks == 0) root.fault("", "the lesson's world.toml must set 'ticks'");
  const Vocabulary vocabulary(world, lesson);
  for (const Section& table : root.sections("checks")) {
    lesson.checks.push_back(read_check(table, vocabulary));
  }
  reader.refuse_unknown_keys();
  reader.throw_faults();
  if (lesson.points() == 0) root.fault("checks", "a lesson needs a check with points");
  reader.throw_faults();
  return lesson;
}

std::vector<fs::path> lesson_folders() {
  const char* own = std::getenv("HAMLET_LESSONS");
  const fs::path course = own != nullptr ? fs::path(own) : shared_path("lessons");
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(course, ignored)) {
    if (fs::exists(entry.path() / kLessonFile, ignored)) folders.push_back(entry.path());
  }
  if (folders.empty()) throw InputError("no folder in " + course.string() + " has a lesson.toml");
  std::ranges::sort(folders);
  return folders;
}

}  // namespace

double Lesson::points() const {
  double total = 0;
  for (const Check& check : checks) total += check.points;
  return total;
}

std::vector<fs::path> Lesson::sources(const std::string& role) const {
  std::vector<fs::path> files;
  for (const char* extension : {".cpp", ".py", ".js", ".asl"}) {
    if (fs::exists(folder / (role + extension))) files.push_back(folder / (role + extension));
  }
  return files;
}

std::vector<Lesson> all_lessons() {
  std::vector<Lesson> lessons;
  for (const fs::path& folder : lesson_folders()) lessons.push_back(read_lesson(folder));
  return lessons;
}

std::vector<fs::path> course_folders(const Lesson& lesson) {
  std::vector<fs::path> folders{lesson.folder};
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(lesson.folder / "..", ignored)) {
    if (fs::exists(entry.path() / kLessonFile, ignored)) folders.push_back(entry.path());
  }
  return folders;
}

Lesson find_lesson(const std::string& name) {
  const bool is_folder = fs::exists(fs::path(name) / kLessonFile);
  if (is_folder && name.find('/') != std::string::npos) return read_lesson(name);
  std::vector<std::string> names;
  for (const fs::path& folder : lesson_folders()) {
    const std::string whole = folder.filename();
    const std::size_t dash = whole.find('-');
    const auto number = parse_integer(whole.substr(0, dash));
    names.push_back(number ? whole.substr(dash + 1) : whole);
    if (equals_any_case(name, whole) || equals_any_case(name, names.back()) ||
        (number && number == parse_integer(name))) {
      return read_lesson(folder);
    }
  }
  if (is_folder) return read_lesson(name);
  throw InputError(fmt::format("{} is no lesson ({}), and no folder with a lesson.toml{}",
                               quote(name), join(names, ", "), did_you_mean(name, names)));
}

}  // namespace hamlet::course

#include "agents/bdi/program_parser.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "agents/bdi/goal_patterns.h"
#include "agents/bdi/term_parser.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

/// A file counts once for each namespace that it is read into.
constexpr std::size_t kMostInclusions = 2 * Program::kMostFiles;
constexpr std::size_t kMostOpenBlocks = 100;

/// Reads the clauses of one file.
class FileParser {
 public:
  struct Shared {
    const Program& program;
    const ParseContext& context;
    TermParser::Names names;
    std::set<std::pair<std::size_t, std::string>> included;
    std::size_t open_blocks = 0;
  };

  FileParser(Shared& shared, std::size_t index, const std::string& space)
      : shared_(shared),
        file_(shared.program.files()[index]),
        path_(printable(file_.path)),
        tokens_(file_.text, file_.path),
        terms_(tokens_, shared.names, &shared.context.vocabulary, shared.context.checks_actions) {
    shared.included.emplace(index, space);
    terms_.set_space(space);
  }

  void read(Clauses& clauses) {
    while (!tokens_.at_end()) read_one(clauses);
  }

 private:
  void read_one(Clauses& clauses) {
    const Token& start = tokens_.peek();
    terms_.begin_clause();
    try {
      if (tokens_.accept("{")) {
        directive(clauses);
      } else if (start.is("@") || start.is("+") || start.is("-") || start.is("^")) {
        clauses.plans.push_back({terms_.plan(), path_, start.line});
      } else {
        belief_or_goal(clauses);
      }
    } catch (const LimitError& error) {
      tokens_.fault(start, error.what());
    }
  }

  void belief_or_goal(Clauses& clauses) {
    const bool is_goal = tokens_.accept("!");
    const Token& start = tokens_.peek();
    const std::string_view what = is_goal ? "a goal" : "a belief, a rule, a goal or a plan";
    Term term = terms_.literal(what);
    if (!term.is_literal()) {
      tokens_.fault(start, fmt::format("expected {}, not {}", what, quote(start.text)));
    }
    const bool is_rule = !is_goal && tokens_.accept(":-");
    if (is_rule) term = rule_term(term, terms_.formula());
    tokens_.expect(".", is_goal ? "'.'" : is_rule ? "'&', '|' or '.'" : "':-' or '.'");
    (is_goal ? clauses.goals : clauses.beliefs).push_back({term, path_, start.line});
  }

  void directive(Clauses& clauses) {
    const bool has_block = tokens_.accept("begin");
    const Token& name = tokens_.peek();
    if (name.is("end")) tokens_.fault(name, "this { end } has no { begin ... }");
    if (name.type != Token::Type::kName) tokens_.expected("a directive, such as 'include'");
    const std::string_view first_argument = tokens_.peek(2).text;
    const Term call = in_namespace(terms_.literal("a directive"), kDefaultNamespace);
    tokens_.expect("}");
    if (name.is("namespace")) {
      const std::string outer = terms_.space();
      terms_.set_space(declare_space(name, call));
      if (has_block) read_block(clauses);
      terms_.set_space(outer);
    } else if (is_goal_pattern(name.text)) {
      Clauses inner;
      if (has_block) read_block(inner);
      apply_pattern(name, call, std::move(inner), clauses);
    } else if (!name.is("include") && !name.is("register_function")) {
      tokens_.needs_java(name, "the directive " + quote(name.text));
    } else if (has_block) {
      tokens_.fault(name, quote(name.text) + " takes no 'begin'");
    } else if (name.is("include")) {
      include(name, call, first_argument, clauses);
    } else {
      register_function(name, call);
    }
  }

  void read_block(Clauses& clauses) {
    if (++shared_.open_blocks > kMostOpenBlocks) exceeded(kMostOpenBlocks, "levels of nesting");
    while (!tokens_.peek().is("{") || !tokens_.peek(1).is("end")) {
      if (tokens_.at_end()) tokens_.expected("{ end }");
      read_one(clauses);
    }
    tokens_.take();
    tokens_.take();
    tokens_.expect("}");
    --shared_.open_blocks;
  }

  std::string space_in(const Token& at, const Term& given) const {
    if (!given.is_atom() || !is_namespace(given.text())) {
      tokens_.fault(at, "expected a namespace's name, not " + quote(to_string(given)));
    }
    return std::string(given.text());
  }

  std::string declare_space(const Token& at, const Term& call) {
    const bool is_local = call.arity() == 2 && call[1].is("local", 0);
    const bool is_global = call.arity() == 2 && call[1].is("global", 0);
    if (call.arity() != 1 && !is_local && !is_global) {
      tokens_.fault(at,
                    "expected namespace(Name), namespace(Name, local) or namespace(Name, global)");
    }
    std::string space = space_in(at, call[0]);
    if (is_local && local_spaces_.insert(space).second) {
      terms_.alias_space(
          space, fmt::format("{}{}{}", kLocalMark, ++shared_.context.generated_spaces, space));
    } else if (is_global && local_spaces_.erase(space) > 0) {
      terms_.alias_space(space, space);
    }
    return space;
  }

  void include(const Token& at, const Term& call, std::string_view written, Clauses& clauses) {
    const auto file = file_.includes.find(written);
    if (call.arity() < 1 || call.arity() > 2 || file == file_.includes.end()) {
      tokens_.fault(at, "expected a file's name in quotes, and perhaps a namespace");
    }
    std::string space = terms_.space();
    if (call.arity() == 2) {
      space = call[1].is_variable() ? fmt::format("ns{}", ++shared_.context.generated_spaces)
                                    : space_in(at, call[1]);
    }
    if (shared_.included.contains({file->second, space})) return;
    if (shared_.included.size() >= kMostInclusions) exceeded(kMostInclusions, "inclusions");
    FileParser(shared_, file->second, space).read(clauses);
  }

  void register_function(const Token& at, const Term& call) const {
    if (call.arity() == 1) tokens_.needs_java(at, "the function " + quote(to_text(call[0])));
    if (call.arity() != 3 || !call[0].is_string() || !call[1].is_number() || !call[2].is_string() ||
        !(call[1].value() >= 0 && call[1].value() <= Arity::kAny) ||
        call[0].text().find('.') == std::string_view::npos) {
      tokens_.fault(at, R"(expected register_function("my.name", Arguments, "rule"))");
    }
    shared_.context.define_function(std::string(call[0].text()),
                                    static_cast<std::size_t>(call[1].value()),
                                    std::string(call[2].text()));
  }

  void apply_pattern(const Token& at, const Term& call, Clauses inner, Clauses& clauses) const {
    try {
      apply_goal_pattern({call, path_, at.line}, terms_.space(), shared_.context.vocabulary, inner);
    } catch (const InputError& error) {
      tokens_.fault(at, error.what());
    }
    for (const auto part : {&Clauses::beliefs, &Clauses::goals, &Clauses::plans}) {
      std::ranges::move(inner.*part, std::back_inserter(clauses.*part));
    }
  }

  Shared& shared_;
  const Program::File& file_;
  std::string path_;
  Tokens tokens_;
  TermParser terms_;
  std::set<std::string> local_spaces_;
};

}  // namespace

Clauses parse_program(const Program& program, const ParseContext& context) {
  FileParser::Shared shared{program, context};
  Clauses clauses;
  FileParser(shared, 0, context.space).read(clauses);
  return clauses;
}

}  // namespace hamlet::bdi

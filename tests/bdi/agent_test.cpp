#include "hamlet/agents/bdi/agent.h"

#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"

namespace hamlet::bdi {
namespace {

using ::testing::ElementsAre;

class Embedding : public ::testing::Test {
 protected:
  Embedding() {
    agent.hooks().print = [this](std::string_view line) { lines.emplace_back(line); };
    agent.hooks().warn = agent.hooks().print;
  }

  void start(const std::string& text) {
    agent.load(Program::from_text(text));
    agent.run(1000);
  }

  Agent agent{"a"};
  std::vector<std::string> lines;
};

TEST_F(Embedding, PlansCallActionsAndFunctions) {
  agent.define("my.exit", 1, [](Call& call) { return call.each(0, parse_term("[1, 5, 3]")); });
  agent.define_function("my.risk", 1, [](Call& call) { return call.number(0) * call.number(0); });
  start(R"(!g. @p[utility(-my.risk(E - 4.5))] +!g : my.exit(E) <- .print(E); X = my.risk(a).)");
  EXPECT_THAT(lines, ElementsAre("5",
                                 "program.asl:1: +!g failed: argument 1 of my.risk must be a "
                                 "number, but it is a"));
}

TEST_F(Embedding, AnActionMayTakeTime) {
  Ticket ticket = 0;
  agent.define("measure", 1, [&](Call&) { return (ticket = agent.await()) != 0; });
  start("!g. +!g <- measure(X); .print(X); measure(_). -!g[error_msg(M)] <- .print(M).");
  EXPECT_TRUE(agent.awaits(ticket));
  agent.finish(ticket, Term::number(7));
  agent.run(1000);
  agent.fail(ticket, "broken");
  agent.run(1000);
  EXPECT_THAT(lines, ElementsAre("7", "broken"));
  EXPECT_FALSE(agent.awaits(ticket));
}

TEST_F(Embedding, HooksChoosePlansAndLearnHowTheyEnd) {
  agent.hooks().choose_plan = [](const Term&, std::span<const PlanOption> options) {
    return options.size() - 1;
  };
  agent.hooks().plan_ended = [this](const Term& label, const Term&, bool succeeded) {
    lines.push_back(to_string(label) + (succeeded ? " worked" : " failed"));
  };
  start("!g[try_all]. @rest +!g. @play(T) +!g : .member(T, [tag, ball]) <- .fail.");
  EXPECT_THAT(lines, ElementsAre("play(ball) failed", "rest worked"));
}

TEST_F(Embedding, AHookChoosesTheIntention) {
  agent.hooks().choose_intention = [](std::span<const IntentionView> all) {
    return all.size() - 1;
  };
  start("!g(1)[utility(9)]. !g(2)[utility(1)]. +!g(N) <- .print(N); .print(N).");
  EXPECT_THAT(lines, ElementsAre("2", "2", "1", "1"));
}

TEST_F(Embedding, PerceptsComeAndGoBesideWhatTheAgentBelieves) {
  start("p(1). +p(X)[source(percept)] <- .print(in, X). -p(X) <- .print(out, X).");
  for (const char* percepts : {"[p(1), p(2)]", "[p(2), p(3)]", "[p(3), p(2)]"}) {
    agent.perceive(parse_term(percepts).items());
    agent.run(1000);
  }
  EXPECT_THAT(lines, ElementsAre("in1", "in2", "out1", "in3"));
  EXPECT_TRUE(agent.believes(parse_term("p(1)[source(self)] & not p(1)[source(percept)]")));
}

TEST(Terms, SourceTextReadsBackAsTheSameTerm) {
  const Term odd =
      Term::make("Odd name", {Term::string("a\"b\\\n"), Term::atom("not"), Term::atom("it's"),
                              Term::number(-1.5e-9), Term::atom("a.b"), parse_term("~p[k(1)]")});
  EXPECT_EQ(parse_term(to_source(odd)), odd);
}

TEST(Programs, AnyDamageGivesAnErrorOrRuns) {
  const std::string whole = R"(n(1). n(2)[k]. r(X) :- n(X)[k] | not n(X + 1). !g(_).
      @l[utility(2), timed(9)] +!g([H|T]) : r(H) <- for (n(N)) { -+m(N * 2); !!h[utility(N)] };
         .findall(Y, r(Y), T); .send(a, askOne, m(_), A, 5); .wait({+n(_)}, 3); .commit; ?q(A).
      +!h <- if (m(M) & M > 2) { .drop_desire(g(_)) } else { .suspend(h); .fail_goal(g(_)) }.
      +m(M) <- -n(_); .resume(h). -!G[error(E)] <- .abolish(n(_)); .print(G, E). +?q(_).)";
  Random random(7);
  int loaded = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = whole;
    const std::string scrap = whole.substr(random.below(whole.size()), random.below(4));
    text.replace(random.below(whole.size()), random.below(4), scrap);
    Agent agent("a");
    try {
      agent.load(Program::from_text(text), Agent::UnknownActions::kFailWhenRun);
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), ::testing::StartsWith("program.asl:"));
      continue;
    }
    ++loaded;
    for (Milliseconds now = 1; now < 12; ++now) {
      agent.run(40);
      agent.set_time(now);
    }
  }
  EXPECT_GT(loaded, 200);
}

}  // namespace
}  // namespace hamlet::bdi

#include "hamlet/client/hamlet.h"

class Artist : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    // Your part: let emotions and mood decay, feel insults, and answer by your mood.
    for (const hamlet::Heard& line : turn.heard()) {
      const bool is_action = line.chat.kind == hamlet::ChatKind::kAction;
      if (is_action && line.chat.subject == "PRAISE") joy_ = 1;
      if (line.chat.kind == hamlet::ChatKind::kProposal) turn.accept(line);
    }
    std::string expression = joy_ > anger_ ? "joy" : "anger";
    if (joy_ < 0.1 && anger_ < 0.1) expression = "calm";
    if (expression != shown_) turn.send(hamlet::Show{{{"expression", expression}}});
    shown_ = expression;
    turn.report().level("emotion", "joy", joy_);
    turn.report().level("emotion", "anger", anger_);
    turn.report().level("mood", "pleasure", mood_);
  }

  double joy_ = 0;
  double anger_ = 0;
  double mood_ = 0;
  std::string shown_;
};

int main(int argc, char** argv) {
  Artist bot;
  return hamlet::bot_main(bot, argc, argv);
}

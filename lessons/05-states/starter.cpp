#include "hamlet/client/hamlet.h"

class Guard : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    for (const hamlet::Heard& line : turn.heard()) {
      // Your part: the transitions. This one only takes note.
      if (line.text == "all clear") enter(turn, "patrol", line.text);
    }
    if (state_ == "patrol" && !turn.moving()) turn.go_to(turn.place() == "west" ? "east" : "west");
  }

  void enter(hamlet::Turn& turn, const std::string& state, const std::string& reason) {
    turn.report().transition(state_, state, reason);
    state_ = state;
    since_ = turn.seconds();
  }

  std::string state_ = "patrol";
  double since_ = 0;
};

int main(int argc, char** argv) {
  Guard bot;
  return hamlet::bot_main(bot, argc, argv);
}

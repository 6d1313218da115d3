#include "hamlet/client/hamlet.h"

class Guard : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    for (const hamlet::Heard& line : turn.heard()) {
      if (state_ == "patrol" && line.text.starts_with("alarm at ")) {
        enter(turn, "alarm", line.text);
        turn.go_to(line.text.substr(9));
      } else if (state_ == "patrol" && line.text == "take a break") {
        enter(turn, "rest", line.text);
        turn.go_to("hut");
      } else if (state_ == "alarm" && line.text == "all clear") {
        enter(turn, "patrol", line.text);
      }
    }
    if (state_ == "rest" && turn.seconds() - since_ >= 20) enter(turn, "patrol", "rested");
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

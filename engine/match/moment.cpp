#include "engine/match/moment.h"

namespace hamlet {

std::vector<std::string> world_moment_kinds() {
  std::vector<std::string> kinds(kSpeechKinds.begin(), kSpeechKinds.end());
  kinds.insert(kinds.end(),
               {"lost",    "heard",       "command",   "enter",   "show",   "join",    "leave",
                "pick_up", "drop",        "give",      "act",     "bump",   "arrived", "failed",
                "landed",  "scored",      "appear",    "vanish",  "ending", "cue",     "announce",
                "respawn", "door_opened", "door_shut", "print",   "fire",   "alarm",   "escaped",
                "died",    "get_free",    "explosion", "stunned", "term"});
  return kinds;
}

std::vector<std::string> mind_moment_kinds() {
  return {"state", "appraisal", "emotion", "feeling"};
}

}  // namespace hamlet

#pragma once

#include <cstdio>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "hamlet/lab/run/production.h"
#include "hamlet/server/session/roll.h"
#include "hamlet/server/session/tally.h"

namespace hamlet::lab {

/// World time as `m:ss`, or `h:mm:ss`.
std::string clock_time(Tick tick);

/// Tells a session as it goes, a line an event. All that it prints is safe for a terminal.
class Storyteller : public FrameSink {
 public:
  Storyteller(StoryStyle style, std::vector<Place> places, std::FILE* out)
      : style_(std::move(style)), places_(std::move(places)), out_(out) {}

  void take(const Frame& frame) override;

 private:
  void tell(Tick tick, const std::string& sentence) const;
  std::string sentence_for(const Event& event) const;
  std::string sentence_for(const Speech& speech, const Chat& chat, Tick tick);
  std::string lost_note(const Frame& frame, MessageId message) const;
  std::string where(const std::string& name) const;

  StoryStyle style_;
  std::vector<Place> places_;
  std::FILE* out_;
  Roll roll_;
  std::map<std::string, Vec3> locations_;
  std::map<std::pair<std::string, std::string>, Tick> last_talk_;
};

/// The closing lines: everyone's feelings, the outcome, the messages and the hash.
std::string summary_text(const Summary& summary);

}  // namespace hamlet::lab

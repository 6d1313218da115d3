#pragma once

#include <span>
#include <string>

#include "engine/match/moment.h"
#include "engine/story/narrator.h"

// Sentences for what the narrator does not tell.
namespace hamlet {

/// The narrator's sentence for it, if that is among the frame's, and otherwise a plain one.
std::string moment_text(const Moment& moment, const Frame& frame, std::span<const Sentence> told);
/// Such as "Anne appraises action kiss other (Bruno to Clementine): anger 0.61".
std::string appraisal_text(const std::string& who, const Appraisal& appraisal);
std::string state_text(const std::string& who, const Transition& transition);
std::string command_text(const std::string& who, const Command& command);

}  // namespace hamlet

#pragma once

#include <string>
#include <vector>

#include "engine/record/header.h"
#include "lab/run/loaded_world.h"

namespace hamlet::lab {

/// Who played in the era of that tick. Release 0.1.0 did not store that, so for its recordings the
/// built-in minds are given the recorded batches, and a seat whose commands are not theirs had
/// "another mind". The list is empty if today's rules cannot play the recording that far.
std::vector<Player> recorded_players(const std::string& path, Tick tick);

/// Such as "Bruno, played by bot.py", for a seat that the built-in minds cannot play again by
/// themselves. Otherwise it is empty.
std::string other_player(const std::string& name, const std::vector<Player>& players,
                         const LoadedWorld& loaded);

}  // namespace hamlet::lab

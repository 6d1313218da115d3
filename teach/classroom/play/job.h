#pragma once

#include <string>
#include <vector>

#include "teach/classroom/store/schema.h"
#include "teach/grader/grader.h"

/// What a worker does. A job and its result are JSON, and paths in them are from the class's
/// folder. A job has `hidden`, the paths that no bot may read, and is one of:
///
///   {"kind": "lesson", "source", "seeds", "out", "bots": [BOT]}
///   {"kind": "match", "source", "seed", "out", "bots": [BOT or {"reference"}, for each team]}
///   {"kind": "build", "bots": [BOT]}, where a BOT is {"slot", "language", "code"}
///
/// A result has `failure` if the job could not be done, through no fault of a bot's.
namespace hamlet::classroom {

/// With every toolchain of the editor's. Throws InputError.
sandbox::Sandbox open_class_sandbox(const fs::path& folder, const std::vector<std::string>& hidden);

/// Writes it into the slot's folder, where a build of it is kept until the next is written.
course::Submission submission_of(const Json& bot, const fs::path& folder);
/// As course::build, but so that what it prints comes at once.
sandbox::Program build_unbuffered(const course::Submission& submission,
                                  const sandbox::Sandbox& sandbox);

/// Removes the logs, whose lines the result holds.
Json result_of(const course::Grade& grade, const fs::path& folder);

/// Does the jobs that come through the socket, a line each, until it closes.
void serve_jobs(int socket, const fs::path& folder);

}  // namespace hamlet::classroom

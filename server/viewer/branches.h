#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/admission/background_thread.h"
#include "server/http/visit.h"
#include "server/viewer/archive.h"

namespace hamlet::web {

/// Plays the branches that pages ask for, and keeps the latest few. web/viewer/branches/requests.ts
/// has the types of its JSON. It belongs to the thread that answers requests, and throws HttpError
/// or InputError.
class Branches {
 public:
  virtual ~Branches() = default;

  /// Names the file to fork, which may still be growing. Call it before any request comes.
  virtual void grow_from(const std::string& recording) = 0;
  /// The changes on offer round that tick, those of the agent first.
  virtual std::string offer(Tick tick, const std::string& agent) = 0;
  virtual std::string play(const std::string& request) = 0;
  /// It stays valid until the next branch is played.
  virtual Archive& archive(std::int64_t id) = 0;
};

/// As serve_viewer, for `/branches` and for the viewer of each branch below it. False if the
/// request is for something else.
bool serve_branches(const Request& request, const Responder& respond, const Access& access,
                    BackgroundThread& background, const std::function<Archive&()>& trunk);

/// What a fork changed of the seed, the loss rates and the settings, such as "seed 7".
std::vector<std::string> changed_terms(const Era& earlier, const Era& later);

}  // namespace hamlet::web

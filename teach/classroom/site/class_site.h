#pragma once

#include <string>
#include <vector>

#include "lab/replay/viewing.h"
#include "server/admission/background_thread.h"
#include "teach/classroom/site/call.h"

namespace hamlet::classroom {

/// The class's web port, but for the viewers of shared worlds: its page, its API and its replays.
/// Requests prove who they are from by `Authorization`, which no other site's page can borrow.
class ClassSite {
 public:
  /// Room for the largest bot or list, as JSON.
  static constexpr std::size_t kMostBodyBytes = std::size_t{512} << 10U;

  ClassSite(Classroom& room, BlankBots blank_bots);

  /// Before the first request.
  void set_bot_port(int port) { bot_port_ = port; }
  void answer(const web::Request& request, const web::Responder& respond);

 private:
  User user_of(const web::Request& request) const;
  Json sign_in(const Json& body);
  void answer_api(const web::Request& request, const web::Responder& respond);
  void show_replay(const web::Request& request, const web::Responder& respond);

  Classroom& room_;
  BlankBots blank_bots_;
  int bot_port_ = 0;
  std::vector<Route> routes_;
  std::string viewer_version_;
  lab::ArchiveCache archives_;  ///< It belongs to `viewers_`.
  BackgroundThread viewers_;
};

}  // namespace hamlet::classroom

#pragma once

#include <string>

#include "lab/host/sessions.h"
#include "lab/replay/viewing.h"
#include "lab/run/json.h"
#include "server/admission/background_thread.h"
#include "server/http/visit.h"

namespace hamlet::lab {

/// All of a host's web port that no running session answers: the API, the front page, and the
/// viewer for past sessions.
class HostSite {
 public:
  HostSite(Sessions& sessions, const SessionFolder& folder, const WorldCatalog& worlds,
           const Access& access)
      : sessions_(sessions), folder_(folder), worlds_(worlds), access_(access) {}

  /// Before the first request.
  void set_host(const Host& host) { host_ = &host; }
  void answer(const web::Request& request, const web::Responder& respond);

 private:
  const Sessions::Entry& entry_of(const std::string& id) const;
  Json describe(const Sessions::Entry& entry, const web::Request& request, bool with_tokens) const;
  void answer_api(const web::Request& request, const web::Responder& respond);
  void list(const web::Request& request, const web::Responder& respond) const;
  void create(const web::Request& request, const web::Responder& respond);
  void summarise(const std::string& id, const web::Request& request, bool with_tokens,
                 const web::Responder& respond);
  void show_past(const SessionPage& page, const web::Responder& respond);

  Sessions& sessions_;
  const SessionFolder& folder_;
  const WorldCatalog& worlds_;
  const Access& access_;
  const Host* host_ = nullptr;
  ArchiveCache archives_{Forking::kAllowed};  ///< It belongs to `viewers_`.
  BackgroundThread viewers_;
  BackgroundThread summaries_;
};

}  // namespace hamlet::lab

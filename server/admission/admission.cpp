#include "server/admission/admission.h"

#include <utility>

#include <fmt/core.h>

#include "base/log.h"

namespace hamlet {

std::optional<Error> Admission::refusal_if_full(const std::string& peer, std::size_t open) {
  if (open < most_ || room_.evict_for(peer)) return std::nullopt;
  ++context_.metrics->refused;
  Error full(error_code::kFull,
             fmt::format("this port takes {} connections, and has them; try again later", most_));
  log::warning("refused {}: {}", peer, full.text);
  return full;
}

Handshake Admission::enter(const std::string& peer, const OnOverdue& on_overdue) {
  return room_.enter(peer, [this, on_overdue] {
    ++context_.metrics->dropped;
    on_overdue(
        {error_code::kFull, "this port is full, so a connection that has not joined makes way"});
  });
}

Handshake Admission::begin(const std::string& peer, const OnOverdue& on_overdue,
                           std::optional<std::chrono::milliseconds> timeout) {
  const auto limit = timeout.value_or(context_.access.options().handshake_timeout);
  Timer timer = context_.loop.after(limit, [this, limit, on_overdue] {
    ++context_.metrics->dropped;
    on_overdue({error_code::kLimit, fmt::format("a connection must join within {:g} s",
                                                std::chrono::duration<double>(limit).count())});
  });
  return std::make_shared<std::pair<Handshake, Timer>>(enter(peer, on_overdue), std::move(timer));
}

}  // namespace hamlet

#include "server/host/server.h"

#include <utility>

#include <fmt/core.h>

namespace hamlet {

Server::Server(Session& session, const ServerOptions& options,
               std::optional<web::LiveOptions> viewer)
    : address_(numeric_address(options.listen)),
      runner_(session, options, loop_,
              options.hosted ? options.hosted->access
                             : std::make_shared<const Access>(options.access, address_),
              options.hosted ? options.hosted->time : std::make_shared<const RunningClock>(),
              options.hosted ? options.hosted->id : "") {
  if (viewer) runner_.add(std::make_unique<web::LiveViewer>(runner_, std::move(*viewer)));
  SessionDirectory& directory = options.hosted ? *options.hosted->sessions : own_directory_;
  listing_ = directory.add(runner_.id(), runner_.handle());
  if (options.hosted) return;
  raise_open_file_limit(options.wait_for.value_or(0));
  for (const SeatChannel& channel : options.seat_channels) {
    seat_acceptors_.push_back(
        receive_from(loop_, channel.socket, [this, seat = channel.seat](Caller caller) {
          pass_to(runner_.handle(), std::move(caller), {.own_seat = seat});
        }));
  }
  if (!seat_acceptors_.empty()) return;
  host_ = &runner_.add(std::make_unique<Host>(
      runner_.context(), directory,
      HostOptions{address_, options.port, &runner_, /*has_web_port=*/viewer.has_value()}));
}

std::string Server::url(std::string_view purpose) const {
  return fmt::format("{}://{}:{}", purpose == "grpc" ? "grpc" : "gamebots", local_host(address_),
                     host_->port(purpose));
}

void Server::stop(const Ending& ending) {
  loop_.handle()->post([this, ending] { runner_.end(ending); });
}

}  // namespace hamlet

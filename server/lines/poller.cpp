#include "server/lines/poller.h"

#include <algorithm>
#include <array>
#include <span>
#include <system_error>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <sys/epoll.h>

namespace hamlet {

Poller::Poller(asio::io_context& io, Handler handler) : epoll_(io), handler_(std::move(handler)) {
  const int descriptor = ::epoll_create1(EPOLL_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot poll");
  epoll_.assign(descriptor);
  await_events();
}

bool Poller::add(int socket) {
  epoll_event wanted{EPOLLIN | EPOLLOUT | EPOLLPRI | EPOLLRDHUP | EPOLLET, {.fd = socket}};
  return ::epoll_ctl(epoll_.native_handle(), EPOLL_CTL_ADD, socket, &wanted) == 0;
}

void Poller::remove(int socket) {
  ::epoll_ctl(epoll_.native_handle(), EPOLL_CTL_DEL, socket, nullptr);
}

/// A wait ends at once if events are left over from the last turn.
void Poller::await_events() {
  epoll_.async_wait(asio::posix::descriptor_base::wait_read,
                    [this](boost::system::error_code error) {
                      if (error) return;
                      dispatch_events();
                      await_events();
                    });
}

void Poller::dispatch_events() {
  constexpr int kAtOnce = 128;  // Then timers and other ports have their turn.
  std::array<epoll_event, kAtOnce> events;
  const int count = std::max(::epoll_wait(epoll_.native_handle(), events.data(), kAtOnce, 0), 0);
  for (const epoll_event& event : std::span(events).first(static_cast<std::size_t>(count))) {
    const auto has = [&](std::uint32_t flags) {
      return (event.events & (flags | EPOLLERR | EPOLLHUP)) != 0;
    };
    handler_(
        event.data.fd,
        {.input = has(EPOLLIN), .has_boundary = has(EPOLLRDHUP | EPOLLPRI), .room = has(EPOLLOUT)});
  }
}

}  // namespace hamlet

#include "server/admission/event_loop.h"

#include <list>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace hamlet {
namespace {

void await_signal(asio::signal_set& signal, std::function<void()> handler) {
  signal.async_wait([&signal, handler = std::move(handler)](boost::system::error_code error, int) {
    if (error) return;
    handler();
    await_signal(signal, handler);
  });
}

}  // namespace

void LoopHandle::post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (io_ != nullptr) asio::post(*io_, std::move(work));
}

bool LoopHandle::is_open() const {
  const std::scoped_lock lock(mutex_);
  return io_ != nullptr;
}

struct EventLoop::Parts {
  asio::io_context io{1};
  std::list<asio::signal_set> signals;
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) { handle_->io_ = &parts_->io; }

EventLoop::~EventLoop() { close_handle(); }

void EventLoop::close_handle() {
  if (handle_->is_current()) LoopHandle::current = nullptr;
  const std::scoped_lock lock(handle_->mutex_);
  handle_->io_ = nullptr;
}

asio::io_context& EventLoop::io() { return parts_->io; }

void EventLoop::post(std::function<void()> work) { asio::post(io(), std::move(work)); }

Timer EventLoop::after(std::chrono::nanoseconds delay, std::function<void()> work) {
  const auto timer = std::make_shared<asio::steady_timer>(io(), delay);
  timer->async_wait(
      [running = std::weak_ptr(timer), work = std::move(work)](boost::system::error_code) {
        if (!running.expired()) work();
      });
  return timer;
}

void EventLoop::on_signal(int number, std::function<void()> handler) {
  await_signal(parts_->signals.emplace_back(io(), number), std::move(handler));
}

void EventLoop::run() {
  const auto keep_running = asio::make_work_guard(io());
  const auto close = [](EventLoop* loop) { loop->close_handle(); };
  const std::unique_ptr<EventLoop, decltype(close)> closes(this, close);
  LoopHandle::current = handle_.get();
  io().run();
}

void EventLoop::stop() { io().stop(); }

}  // namespace hamlet

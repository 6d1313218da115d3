#include "server/grpc/health.h"

#include <fmt/core.h>

#include "hamlet/v1/session.grpc.pb.h"

namespace hamlet {

HealthService::Response HealthService::status_of(const Request& request) const {
  Response response;
  if (request.service().empty() || request.service() == v1::World::service_full_name()) {
    response.set_status(closed_ ? Response::NOT_SERVING : Response::SERVING);
  } else {
    response.set_status(Response::SERVICE_UNKNOWN);
  }
  return response;
}

grpc::Status HealthService::Check(grpc::ServerContext* /*context*/, const Request* request,
                                  Response* response) {
  const std::scoped_lock lock(mutex_);
  *response = status_of(*request);
  if (response->status() != Response::SERVICE_UNKNOWN) return grpc::Status::OK;
  return {grpc::StatusCode::NOT_FOUND, "service name unknown"};
}

grpc::Status HealthService::Watch(grpc::ServerContext* context, const Request* request,
                                  grpc::ServerWriter<Response>* writer) {
  // Each has a thread.
  constexpr int kMostWatchers = 16;
  constexpr std::chrono::seconds kCancellationPoll{1};
  std::unique_lock lock(mutex_);
  if (watchers_ == kMostWatchers) {
    return {grpc::StatusCode::RESOURCE_EXHAUSTED,
            fmt::format("the limit is {} watchers of health", kMostWatchers)};
  }
  const auto tell = [&] {
    const Response response = status_of(*request);
    lock.unlock();
    writer->Write(response);
    lock.lock();
    return response.status();
  };
  ++watchers_;
  const auto told = tell();
  while (!closed_ && !context->IsCancelled()) closing_.wait_for(lock, kCancellationPoll);
  if (status_of(*request).status() != told) tell();
  --watchers_;
  return grpc::Status::OK;
}

void HealthService::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  closing_.notify_all();
}

}  // namespace hamlet

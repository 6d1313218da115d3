#include "server/grpc/limits.h"

#include <atomic>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <grpc/grpc.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/support/server_interceptor.h>
#include <grpcpp/version_info.h>
#if GRPC_CPP_VERSION_MINOR >= 65
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

#include "base/log.h"
#include "hamlet/v1/session.pb.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

namespace hooks = grpc::experimental;

constexpr int kMostPublicCalls = 32;

/// Reflection and health need no token, and each call holds a thread for as long as its peer likes.
class PublicCall final : public hooks::Interceptor {
 public:
  PublicCall(grpc::ServerContextBase& context, std::shared_ptr<std::atomic<int>> count)
      : context_(context), count_(std::move(count)), is_too_many_(++*count_ > kMostPublicCalls) {}
  ~PublicCall() override { --*count_; }

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (is_too_many_ && batch->QueryInterceptionHookPoint(
                            hooks::InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
      cancel_call(context_, fmt::format("the limit is {} calls of this service", kMostPublicCalls));
    }
    batch->Proceed();
  }

 private:
  grpc::ServerContextBase& context_;
  std::shared_ptr<std::atomic<int>> count_;
  bool is_too_many_;
};

class PublicCalls final : public hooks::ServerInterceptorFactoryInterface {
 public:
  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    const std::string_view method = call->method() != nullptr ? call->method() : "";
    if (!method.starts_with("/grpc.")) return nullptr;
    return new PublicCall(*call->server_context(),
                          method.starts_with("/grpc.health.") ? health_ : reflection_);
  }

 private:
  std::shared_ptr<std::atomic<int>> health_ = std::make_shared<std::atomic<int>>();
  std::shared_ptr<std::atomic<int>> reflection_ = std::make_shared<std::atomic<int>>();
};

/// By default gRPC and protobuf write to standard error, and a client can make them print its
/// bytes.
void take_over_logs() {
#if GRPC_CPP_VERSION_MINOR < 65
  gpr_set_log_function([](gpr_log_func_args* entry) { log::warning("gRPC: {}", entry->message); });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& message) {
        const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
        log::write(fatal ? log::Level::kError : log::Level::kDebug, "protobuf: " + message);
      });
#else
  struct Sink final : absl::LogSink {
    Sink() {
      absl::InitializeLog();
      absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
      absl::AddLogSink(this);
    }
    void Send(const absl::LogEntry& entry) override {
      const bool is_severe = entry.log_severity() >= absl::LogSeverity::kError;
      log::write(is_severe ? log::Level::kWarning : log::Level::kDebug,
                 "gRPC: " + std::string(entry.text_message()));
    }
  };
  // Never freed, since gRPC's threads may outlive main.
  [[maybe_unused]] static const auto* const sink = new Sink;
#endif
}

}  // namespace

void limit_grpc(grpc::ServerBuilder& builder, std::size_t most_streams,
                std::chrono::milliseconds handshake_timeout) {
  take_over_logs();
  const auto timeout_ms = static_cast<int>(handshake_timeout.count());
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, timeout_ms);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, timeout_ms);
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits::kMessageBytes));

  // The library inflates a message without bound, and only then looks at its size.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP}) {
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
  }

  // A client's library queues the calls past this silently, so our own limits come first.
  constexpr int kOtherCalls = 2 * (kMostControlCalls + 2 * kMostPublicCalls);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             static_cast<int>(most_streams) + kOtherCalls);

  // The last resort: past its memory, the library ends calls of its own choosing.
  constexpr std::size_t kBaseBytes = std::size_t{1} << 30U;
  constexpr std::size_t kBytesPerStream = 128 * 1024;
  grpc::ResourceQuota quota;
  quota.Resize(kBaseBytes + most_streams * kBytesPerStream)
      .SetMaxThreads(kOtherCalls + kMostControlCallsOfAHost);
  builder.SetResourceQuota(quota);

  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<PublicCalls>());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
}

void truncate_reply(v1::Reply& reply) {
  constexpr int kMostCommands = 8 * limits::kCommands;
  constexpr int kMostEntries = limits::kReportBytes / 8 + 1;
  const auto keep = [](auto* parts, int most) {
    if (parts->size() > most) parts->DeleteSubrange(most, parts->size() - most);
  };
  keep(reply.mutable_commands(), kMostCommands);
  if (!reply.has_report()) return;
  v1::Report& report = *reply.mutable_report();
  keep(report.mutable_transitions(), kMostEntries);
  keep(report.mutable_appraisals(), kMostEntries);
  keep(report.mutable_levels(), kMostEntries);
  keep(report.mutable_notes(), kMostEntries);
  keep(report.mutable_reasons(), kMostEntries);
}

void cancel_call(grpc::ServerContextBase& context, const std::string& why) {
  grpc_call_cancel_with_status(context.c_call(), GRPC_STATUS_RESOURCE_EXHAUSTED, why.c_str(),
                               nullptr);
}

}  // namespace hamlet

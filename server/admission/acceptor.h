#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "server/admission/admission.h"

namespace hamlet {

/// A connected socket that no loop watches, so that it may pass to another thread. It does not
/// block, and is set for small, urgent messages.
struct Caller {
  Descriptor socket;
  std::string peer;      ///< As address.h has it.
  std::string received;  ///< What was read from it, and has not been dealt with.
};

/// A source of connections. Destroying it closes it.
class Acceptor {
 public:
  using Handler = std::function<void(Caller)>;

  virtual ~Acceptor() = default;
  virtual int port() const = 0;
};

/// `purpose` names the port in errors; port 0 picks a free one. Throws std::runtime_error.
std::shared_ptr<Acceptor> listen_on(const PortContext& context, const std::string& address,
                                    int port, std::string_view purpose, Acceptor::Handler handler);
/// For the connections that another process accepts. `channel` is an end of a DescriptorChannel.
std::shared_ptr<Acceptor> receive_from(EventLoop& loop, int channel, Acceptor::Handler handler);

/// Sends the reason for refusing a connection, in the text protocol or in HTTP.
void refuse(const Caller& caller, const Error& refusal, bool speaks_http = false);

enum class Opening { kText, kHttp, kGrpc, kTls };

/// The protocol that a connection's first bytes belong to.
Opening opening_of(std::string_view bytes);

/// Logs why a peer is at the wrong port, and returns the error to send it.
Error wrong_port(const std::string& peer, const std::string& why);

/// The address that a host's name stands for. Throws InputError.
std::string numeric_address(const std::string& host);
/// The host for a URL by which a program on this machine reaches that listening address.
std::string local_host(const std::string& listen);

}  // namespace hamlet

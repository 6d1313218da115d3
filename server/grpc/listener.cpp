#include "server/grpc/listener.h"

#include <array>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <openssl/pem.h>

#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "server/admission/acceptor.h"

namespace hamlet {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

/// A gRPC client speaks first, so one that is silent for so long waits for HELLO_BOT.
constexpr auto kLongestSilence = 8s;
/// Closing at once would reset the connection, and could cost the peer our line.
constexpr auto kTimeToRead = 2s;
constexpr std::size_t kMostPemBytes = std::size_t{1} << 20U;

/// A connection whose first bytes have yet to be seen.
struct PendingConnection {
  tcp::socket socket;
  std::string peer;
  Timer timer;
  std::array<char, 8> opening{};
};

struct GrpcListener {
  void await_opening(Caller caller) const {
    if (const auto refusal = connections.add(caller.socket.get(), caller.peer)) {
      return refuse(caller, *refusal);
    }
    const auto pending = std::make_shared<PendingConnection>(
        PendingConnection{{context.loop.io(), tcp::v4(), caller.socket.release()}, caller.peer});
    const auto silence = std::min<std::chrono::milliseconds>(
        kLongestSilence, context.access.options().handshake_timeout);
    pending->timer =
        context.loop.after(silence, [silent = pending.get()] { silent->socket.cancel(); });
    pending->socket.async_receive(
        asio::buffer(pending->opening), tcp::socket::message_peek,
        [*this, pending](boost::system::error_code error, std::size_t size) {
          if (error && error != asio::error::operation_aborted) return;
          decide(pending, opening_of({pending->opening.data(), size}));
        });
  }

  std::string objection_to(Opening opening, const std::string& peer) const {
    const bool has_tls = !context.access.options().tls_certificate.empty();
    if (opening == Opening::kTls) {
      return has_tls ? "" : "this server has no TLS; use grpc://, or start it with --tls-cert";
    }
    if (opening != Opening::kGrpc) {
      return "that is the gRPC port; use grpc:// with it, or the bot port with gamebots://";
    }
    const bool may_be_plain = !has_tls || context.access.is_this_machine(peer);
    return may_be_plain ? "" : "this server needs TLS; use grpcs://";
  }

  void decide(const std::shared_ptr<PendingConnection>& pending, Opening opening) const {
    const std::string objection = objection_to(opening, pending->peer);
    if (objection.empty()) return admit(pending->socket.release(), opening == Opening::kTls);
    const auto caller = std::make_shared<Caller>(Caller{Descriptor(pending->socket.release())});
    refuse(*caller, wrong_port(pending->peer, objection));
    ::shutdown(caller->socket.get(), SHUT_WR);
    pending->timer = context.loop.after(kTimeToRead, [pending, caller] {});
  }

  PortContext context;
  GrpcConnections& connections;
  GrpcAdmitter admit;
};

template <class Object>
auto read_pem(const std::string& text, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
              void (*release)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  const auto no_password = [](char*, int, int, void*) { return -1; };
  return std::unique_ptr<Object, decltype(release)>(
      read(source.get(), nullptr, no_password, nullptr), release);
}

}  // namespace

std::shared_ptr<Acceptor> listen_for_grpc(const PortContext& context, const std::string& address,
                                          int port, GrpcConnections& connections,
                                          GrpcAdmitter admit) {
  return listen_on(context, address, port, "gRPC",
                   std::bind_front(&GrpcListener::await_opening,
                                   GrpcListener{context, connections, std::move(admit)}));
}

TlsIdentity read_tls_identity(const AccessOptions& options) {
  TlsIdentity identity{read_text_file(options.tls_certificate, kMostPemBytes),
                       read_text_file(options.tls_key, kMostPemBytes)};
  const auto certificate = read_pem(identity.certificate, PEM_read_bio_X509, X509_free);
  if (!certificate) {
    throw InputError(printable(options.tls_certificate) + " holds no certificate in PEM form");
  }
  const auto key = read_pem(identity.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key) {
    throw InputError(printable(options.tls_key) +
                     " holds no private key in PEM form, or one that needs a password");
  }
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    throw InputError(printable(options.tls_key + " is not the key of " + options.tls_certificate));
  }
  return identity;
}

}  // namespace hamlet

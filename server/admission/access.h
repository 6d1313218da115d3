#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/session.h"
#include "server/admission/address.h"
#include "server/admission/guesses.h"

namespace hamlet {

struct AccessOptions {
  std::string token;          ///< For agents.
  std::string control_token;  ///< For controlling, and for all that a watcher may do.
  std::string watch_token;    ///< For seeing everything.
  /// Addresses, or ranges such as 192.168.1.0/24, whose agents need no token.
  std::vector<std::string> allowed;
  /// Agents may not play from a browser.
  bool private_viewer = false;
  // Paths of PEM files. With them, gRPC from other machines must use TLS.
  std::string tls_certificate;
  std::string tls_key;
  /// How long a connection may take to join. A person at netcat needs minutes, and so does
  /// Pogamut on a slow machine.
  std::chrono::milliseconds handshake_timeout = std::chrono::minutes(5);

  /// Whether each session has tokens of its own, so that others may come in without any of these.
  bool has_session_tokens = false;

  /// Whether some are let in and others not. Being on this machine then gives no right to watch
  /// or control.
  bool is_guarded() const {
    return !token.empty() || !control_token.empty() || !watch_token.empty() || !allowed.empty();
  }
};

enum class Role { kAgent, kWatch, kControl };

/// Decides who has access, on every port. Any thread may use it. address.h defines `peer`.
class Access {
 public:
  /// If the options are guarded, it makes the control and watch tokens that they lack. Throws
  /// InputError for a bad token or range, and if `listen` is beyond loopback though they name no
  /// agent or watcher.
  Access(AccessOptions options, std::string_view listen);
  virtual ~Access() = default;

  /// Why the peer is refused, in words fit for it and for the log; nothing if it may come in.
  /// A role that has no token is open to this machine alone.
  virtual std::optional<Error> check(Role role, std::string_view token,
                                     std::string_view peer) const;
  /// Whether to ask that peer for a password.
  virtual bool needs_token(Role role, std::string_view peer) const;
  /// Whether that role has a token, by which another machine could get access.
  virtual bool has_token(Role role) const { return !token_of(role).token.empty(); }
  bool is_this_machine(std::string_view peer) const;

  /// As they were given.
  const AccessOptions& options() const { return options_; }
  /// Empty unless the role's token was made here, so that the user has yet to be told it.
  const std::string& made_token(Role role) const { return token_of(role).made; }

 private:
  struct Range {
    Address address;
    std::size_t bits;

    bool contains(const Address& other) const;
  };

  struct RoleToken {
    std::string token;
    std::string made;
    /// Copies of the Access share it, so that guesses at any of them count together.
    std::shared_ptr<GuessLimiter> guesses = std::make_shared<GuessLimiter>();
  };

  const RoleToken& token_of(Role role) const {
    return role_tokens_.at(static_cast<std::size_t>(role));
  }
  GuessLimiter::Verdict judge(Role role, std::string_view token, std::string_view peer) const;

  static Range read_range(std::string_view text);
  static bool any_contains(const std::vector<Range>& ranges, std::string_view peer);

  AccessOptions options_;
  std::vector<Range> this_machine_;
  std::vector<Range> allowed_;
  std::array<RoleToken, 3> role_tokens_;  ///< By role.
};

/// For one of a host's sessions. Its own tokens open it, beside the host's.
class SessionAccess final : public Access {
 public:
  /// The tokens are by role, and too long to guess.
  SessionAccess(const Access& host, std::array<std::string, 3> tokens)
      : Access(host), tokens_(std::move(tokens)) {}

  std::optional<Error> check(Role role, std::string_view token,
                             std::string_view peer) const override;
  bool needs_token(Role role, std::string_view peer) const override {
    return Access::check(role, "", peer).has_value();
  }
  bool has_token(Role /*role*/) const override { return true; }

 private:
  std::array<std::string, 3> tokens_;
};

}  // namespace hamlet

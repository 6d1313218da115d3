#include "server/admission/access.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/secrets.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::size_t kAddressBits = 128;
constexpr std::size_t kIpv4Bits = 32;

struct TokenKind {
  std::string_view name;
  std::string_view advice;
  std::string AccessOptions::* given;
};

// By role.
constexpr std::array kRoleNames{"agent", "watch", "control"};
constexpr std::array<TokenKind, 3> kTokenKinds{
    {{"token", ", and set HAMLET_TOKEN", &AccessOptions::token},
     {"watch token", ", or see what it printed as it started", &AccessOptions::watch_token},
     {"control token", ", or see what it printed as it started", &AccessOptions::control_token}}};

Error wrong_token(Role role, std::string_view token) {
  const TokenKind& kind = kTokenKinds.at(static_cast<std::size_t>(role));
  return Error(error_code::kDenied,
               fmt::format("{} {}{}; ask whoever runs the server for it{}",
                           token.empty() ? "this server needs its" : "the", kind.name,
                           token.empty() ? "" : " is wrong", kind.advice));
}

}  // namespace

bool Access::Range::contains(const Address& other) const {
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (((address[bit / 8] ^ other[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

Access::Range Access::read_range(std::string_view text) {
  const auto parts = split(trim(text), '/');
  const std::size_t most = parts[0].find(':') == std::string_view::npos ? kIpv4Bits : kAddressBits;
  const auto address = parse_address(parts[0]);
  const auto bits = parts.size() == 1 ? static_cast<std::int64_t>(most) : parse_integer(parts[1]);
  if (!address || parts.size() > 2 || !bits || *bits < 0 || std::cmp_greater(*bits, most)) {
    throw InputError("--allow: expected an address, or a range such as 192.168.1.0/24, got " +
                     quote(text));
  }
  return {*address, kAddressBits - most + static_cast<std::size_t>(*bits)};
}

bool Access::any_contains(const std::vector<Range>& ranges, std::string_view peer) {
  const auto address = address_of(peer);
  return address &&
         std::ranges::any_of(ranges, [&](const Range& range) { return range.contains(*address); });
}

Access::Access(AccessOptions options, std::string_view listen)
    : options_(std::move(options)), this_machine_{read_range("127.0.0.0/8"), read_range("::1")} {
  const bool is_guarded =
      options_.is_guarded() || (options_.has_session_tokens && !is_this_machine(listen));
  for (std::size_t role = 0; role < role_tokens_.size(); ++role) {
    const TokenKind& kind = kTokenKinds.at(role);
    RoleToken& role_token = role_tokens_.at(role);
    role_token.token = options_.*kind.given;
    check_token(fmt::format("the {}", kind.name), role_token.token);
    for (std::size_t lesser = 0; lesser < role && !role_token.token.empty(); ++lesser) {
      if (role_tokens_.at(lesser).token != role_token.token) continue;
      throw InputError(fmt::format("the {} must differ from the {}, or one would do for both",
                                   kind.name, kTokenKinds.at(lesser).name));
    }
    if (role_token.token.empty() && is_guarded && static_cast<Role>(role) != Role::kAgent) {
      role_token.token = role_token.made = make_secret();
    }
  }
  if (options_.tls_certificate.empty() != options_.tls_key.empty()) {
    throw InputError("TLS needs both --tls-cert and --tls-key");
  }
  for (const std::string& range : options_.allowed) allowed_.push_back(read_range(range));
  if (is_this_machine(listen)) return;
  if (options_.token.empty() && options_.watch_token.empty() && allowed_.empty() &&
      !options_.has_session_tokens) {
    throw InputError(fmt::format(
        "other machines can reach {}, so say who may join: give --token or --token-file, set "
        "HAMLET_TOKEN, or list their addresses with --allow. If they are only to watch, give "
        "--watch-token",
        printable(listen)));
  }
  this_machine_.push_back(read_range(listen));
}

bool Access::is_this_machine(std::string_view peer) const {
  return any_contains(this_machine_, peer);
}

bool Access::needs_token(Role role, std::string_view peer) const {
  return !token_of(role).token.empty() && !(role == Role::kAgent && any_contains(allowed_, peer));
}

GuessLimiter::Verdict Access::judge(Role role, std::string_view token,
                                    std::string_view peer) const {
  const RoleToken& role_token = token_of(role);
  const GuessLimiter::Verdict verdict = role_token.guesses->judge(role_token.token, token, peer);
  if (role != Role::kWatch || verdict == GuessLimiter::Verdict::kRight) return verdict;
  const GuessLimiter::Verdict as_controller = judge(Role::kControl, token, peer);
  return as_controller == GuessLimiter::Verdict::kWrong ? verdict : as_controller;
}

std::optional<Error> Access::check(Role role, std::string_view token, std::string_view peer) const {
  const bool agent = role == Role::kAgent;
  if (agent && any_contains(allowed_, peer)) return std::nullopt;
  if (token_of(role).token.empty()) {
    if (is_this_machine(peer)) return std::nullopt;
    return Error(error_code::kDenied,
                 agent ? "this address may not join; ask whoever runs the server to add it with "
                         "--allow"
                       : "other machines may not control or observe this server; start it with "
                         "--control-token to let them");
  }
  const GuessLimiter::Verdict verdict = judge(role, token, peer);
  if (verdict == GuessLimiter::Verdict::kRight) return std::nullopt;
  if (verdict == GuessLimiter::Verdict::kTooSoon) {
    return Error(error_code::kDenied,
                 "too many wrong tokens came from this address; try again in a second");
  }
  return wrong_token(role, token);
}

std::optional<Error> SessionAccess::check(Role role, std::string_view token,
                                          std::string_view peer) const {
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!is_secret(tokens_.at(index), token)) continue;
    const auto held = static_cast<Role>(index);
    if (held == role || (held == Role::kControl && role == Role::kWatch)) return std::nullopt;
    return Error(error_code::kDenied,
                 fmt::format("that is this session's {} token, and this takes its {} token",
                             kRoleNames.at(index), kRoleNames.at(static_cast<std::size_t>(role))));
  }
  if (Access::has_token(role)) return Access::check(role, token, peer);
  // Where no token is needed, another session's is still refused.
  if (token.empty() && !needs_token(role, peer)) return std::nullopt;
  return wrong_token(role, token);
}

}  // namespace hamlet

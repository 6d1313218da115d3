// Each agent keeps its own copy of the directory, from the registrations that it has heard.

#include <algorithm>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {
namespace {

/// A service is its name, and its type if it has one.
Term service_of(const Call& call, std::size_t count) {
  return Term::make("service",
                    {Term::atom(call.text(0)), Term::atom(count > 1 ? call.text(1) : "")});
}

}  // namespace

void Interpreter::define_directory_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  for (const bool offers : {true, false}) {
    actions.define(offers ? ".df_register" : ".df_deregister", {1, 2}, [this, offers](Call& call) {
      const Term service = service_of(call, call.size());
      update_directory(name_, service, offers);
      post({name_, "", offers ? Performative::kRegister : Performative::kDeregister, service});
      return true;
    });
  }
  actions.define(".df_search", {2, 3}, [this](Call& call) {
    const Term service = service_of(call, call.size() - 1);
    std::vector<Term> found;
    for (const auto& [provider, offered] : providers_) {
      if (offered == service) found.push_back(Term::atom(provider));
    }
    return call.unify(call.size() - 1, Term::list(found));
  });
  actions.define(".df_subscribe", {1, 2}, [this](Call& call) {
    subscriptions_.push_back(service_of(call, call.size()));
    sort_unique(subscriptions_);
    for (const auto& [provider, offered] : std::exchange(providers_, {}))
      update_directory(provider, offered, true);
    return true;
  });
}

void Interpreter::update_directory(const std::string& provider, const Term& service, bool offers) {
  if (!service.is("service", 2)) return;
  const std::pair entry(provider, service);
  if (!offers) {
    std::erase(providers_, entry);
  } else if (std::ranges::count(providers_, entry) == 0) {
    if (providers_.size() >= kMostPending) return;
    providers_.push_back(entry);
  }
  if (std::ranges::count(subscriptions_, service) == 0) return;
  receive({"df", name_, offers ? Performative::kTell : Performative::kUntell,
           Term::make("provider", {Term::atom(provider), Term::string(service[0].text())})});
}

}  // namespace hamlet::bdi

#pragma once

#include <array>
#include <optional>

#include "agents/cast/town/company.h"
#include "agents/cast/town/perception.h"
#include "hamlet/agents/cast/townsperson.h"

namespace hamlet::cast {

/// What a person says and does to those in their company: talk, actions, proposals and gifts.
class Conversation {
 public:
  Conversation(Self& self, Company& company, Townsperson& decider)
      : self_(self), company_(company), decider_(decider) {}

  /// Answers what was said, acts on answers, and says the goodbyes that are due.
  void respond(const std::vector<Remark>& remarks);

  /// After a goodbye one stands for a moment, since nobody hears what is said behind their back.
  bool awaits_reply() const { return self_.now() < reply_due_; }

  /// Starts the timers afresh, so that nobody blurts something out on arriving.
  void take_a_breath();
  /// Each does its part when its timer allows.
  void talk(Acquaintance& other);
  void act(Acquaintance& other);
  void propose(Acquaintance& other);

  /// One of the character's phrases that suits them, and that it has not just used.
  const std::string& usual_words(const Acquaintance& other);

 private:
  struct Offer {
    std::string from;
    std::string subject;
    bool in_words = false;
    Attributes grounds;
  };

  void respond_to(const Remark& remark);
  void overhear(const Remark& remark);
  void respond_to_words(const Remark& remark);
  /// Says one of those lines, by way of the decider.
  void reply(Acquaintance& other, const std::vector<std::string>& lines);
  void show_weariness(Acquaintance& other, double weariness);
  void say_something(Acquaintance& other);
  void answer(const std::string& subject, Acquaintance& other, bool in_words);
  Reason answer_reason(const ProposalRule* proposal, const Acquaintance& other, bool is_possible,
                       bool accepted) const;
  void settle(Acquaintance& other, Answer outcome);
  void carry_out(const ProposalRule& proposal, Acquaintance& other, bool proposed);
  void ask(const ProposalRule& proposal, Acquaintance& other);
  void say_goodbye(Acquaintance& other);
  bool act_on_impulse(Acquaintance& other, bool hostile_only);
  bool give_gift(const Acquaintance& other);
  bool needs(const Item& item) const;
  bool tell_a_fact(Acquaintance& other);

  bool possible(const ProposalRule& proposal, const Acquaintance& other, bool proposing) const;
  const Place* destination_of(const ProposalRule& proposal, const Acquaintance& other,
                              bool proposing) const;
  const std::vector<std::string>& phrases_for(const Acquaintance& other) const;

  Self& self_;
  Company& company_;
  Townsperson& decider_;
  std::optional<Offer> pondered_;  ///< A proposal whose answer the decider has put off.
  const std::vector<std::string>* replies_ = nullptr;  ///< While the words for one are chosen.
  Tick reply_due_ = 0;
  Tick talk_due_ = 0;
  Tick action_due_ = 0;
  Tick proposal_due_ = 0;
  std::array<const std::string*, 8> recent_phrases_{};
};

}  // namespace hamlet::cast

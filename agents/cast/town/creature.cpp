#include "agents/cast/town/legs.h"
#include "agents/cast/town/minds.h"
#include "agents/cast/town/perception.h"
#include "agents/cast/town/reports.h"

namespace hamlet::cast {
namespace {

constexpr Smilies kCoaxing{.joy = 2, .liking = 2};
constexpr Smilies kHissing{.liking = -2, .anger = 2};

class Creature final : public Character {
 public:
  explicit Creature(const Part& part) : Character(part) {
    add_state("roam", [this](Turn&) { roam(); });
    add_state("coax", [this](Turn&) { coax(); });
    add_state("hiss", [this](Turn&) { hiss(); });
  }

 private:
  void take_in() override {
    self_.take_cues();  // It keeps no appointments.
    for (const Remark& remark : perception_.take_in(nullptr)) {
      if (remark.to == nullptr) respond_to(remark);
    }
  }

  void finish_turn() override { focus_note_.set(turn(), focus_); }

  void start_meeting() {
    meeting_ends_at_ = self_.after(self_.manners.longest_interruption);
    noise_due_ = self_.now();
    action_due_ = self_.after(self_.manners.act_every);
  }

  void respond_to(const Remark& remark) {
    Acquaintance& other = *remark.from;
    const bool farewell = remark.action != nullptr && remark.action->farewell;
    if (farewell && &other == focus_) {
      go("roam", other.name + " left");
    } else if (farewell) {
      other.apart_until = self_.after(self_.manners.apart);
    } else if (focus_ == nullptr && remark.heard->chat.to) {
      other.apart_until = kLongAgo;
      other.provoked_at = self_.now();
    }
  }

  void leave_be() {
    if (focus_ == nullptr) return;
    focus_->in_company = false;
    focus_ = nullptr;
    // Whoever was there too has had their share of it.
    for (Acquaintance* other : self_.people.in_mind()) {
      if (other->in_sight) other->apart_until = self_.after(self_.manners.apart);
    }
    walk_due_ = self_.now();
  }

  void roam() {
    if (entering()) leave_be();
    for (Acquaintance* other : self_.people.in_mind()) {
      if (other->animal || !self_.in_earshot(*other) || self_.shuns(*other)) continue;
      const bool called = other->provoked_at == self_.now();
      other->apart_until = self_.after(self_.manners.apart);
      if (!called && !self_.chance(self_.character.instincts.curiosity)) continue;
      other->apart_until = kLongAgo;
      other->in_company = true;
      focus_ = other;
      if (other->feeling < 0 || self_.inclined(self_.character.instincts.temper, Tone::kHostile)) {
        return go("hiss", "startled by " + other->name);
      }
      return go("coax", "curious about " + other->name);
    }
    if (self_.now() >= walk_due_) wander();
  }

  void wander() {
    walk_due_ = self_.after(self_.manners.linger);
    if (self_.character.haunts.empty()) return;
    Random& random = self_.turn().random();
    const Place& haunt = random.pick(self_.character.haunts);
    const Cell cell{random.between(haunt.from.x, haunt.to.x),
                    random.between(haunt.from.y, haunt.to.y), haunt.spot.z};
    const auto& map = self_.turn().world().map;
    legs_.go_to(centre_of(map != nullptr && map->is_open(cell) ? cell : haunt.spot));
  }

  void coax() {
    if (entering()) start_meeting();
    if (focus_->feeling < 0) return go("hiss", "hurt by " + focus_->name);
    pester(self_.character.phrases.warm, kCoaxing);
  }

  void hiss() {
    if (entering()) start_meeting();
    if (self_.now() >= action_due_) {
      action_due_ = self_.after(self_.manners.act_every);
      const ActionRule* action = self_.draw_action(self_.impulses(*focus_, true));
      if (action != nullptr) self_.perform_by_rule(*action, *focus_);
    }
    pester(self_.character.phrases.cold, kHissing);
  }

  void pester(const std::vector<std::string>& noises, Smilies smilies) {
    if (self_.now() - focus_->seen_at > self_.manners.out_of_sight.least) {
      return go("roam", "lost sight of " + focus_->name);
    }
    if (self_.now() >= meeting_ends_at_) return go("roam", "lost interest");
    legs_.attend(*focus_);
    if (self_.now() >= noise_due_) {
      noise_due_ = self_.after(self_.manners.talk_every);
      self_.turn().say_to(focus_->name, self_.turn().random().pick(noises) + smilies_text(smilies));
    }
  }

  Self& self_ = self();
  Perception perception_{self_};
  Legs legs_{self_};
  Acquaintance* focus_ = nullptr;
  Tick meeting_ends_at_ = 0;
  Tick noise_due_ = 0;
  Tick action_due_ = 0;
  Tick walk_due_ = 0;
  Note focus_note_{"focus"};
};

}  // namespace

std::unique_ptr<Bot> make_creature(const Part& part) { return std::make_unique<Creature>(part); }

}  // namespace hamlet::cast

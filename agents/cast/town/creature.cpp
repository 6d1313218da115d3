#include "agents/cast/town/legs.h"
#include "agents/cast/town/minds.h"
#include "agents/cast/town/perception.h"
#include "agents/cast/town/reports.h"

namespace hamlet::cast {
namespace {

enum class Mode { kRoam, kCoax, kHiss };

constexpr Smilies kCoaxing{.joy = 2, .liking = 2};
constexpr Smilies kHissing{.liking = -2, .anger = 2};

class Creature final : public Bot {
 public:
  Creature(const Rules& rules, const Character& character) : self_(rules, character) {
    const auto start_meeting = [this] {
      meeting_ends_at_ = self_.after(self_.manners.longest_interruption);
      noise_due_ = self_.now();
      action_due_ = self_.after(self_.manners.act_every);
    };
    machine_.add(
        Mode::kRoam,
        {.name = "roam", .enter = [this] { leave_be(); }, .tick = [this] { return roam(); }});
    machine_.add(Mode::kCoax,
                 {.name = "coax", .enter = start_meeting, .tick = [this] { return coax(); }});
    machine_.add(Mode::kHiss,
                 {.name = "hiss", .enter = start_meeting, .tick = [this] { return hiss(); }});
    report_transitions(machine_, self_);
  }

  void think(Turn& turn) override {
    self_.begin(turn);
    self_.take_cues();  // It keeps no appointments.
    for (const Remark& remark : perception_.take_in(nullptr)) {
      if (remark.to == nullptr) respond_to(remark);
    }
    machine_.tick(turn.tick() * kTickMilliseconds);
    focus_note_.set(turn, focus_);
    self_.heart.report(turn);
  }

 private:
  void respond_to(const Remark& remark) {
    Acquaintance& other = *remark.from;
    const bool farewell = remark.action != nullptr && remark.action->farewell;
    if (farewell && &other == focus_) {
      machine_.interrupt(Mode::kRoam, other.name + " left");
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

  fsm::Next<Mode> roam() {
    for (Acquaintance* other : self_.people.in_mind()) {
      if (other->animal || !self_.in_earshot(*other) || self_.shuns(*other)) continue;
      const bool called = other->provoked_at == self_.now();
      other->apart_until = self_.after(self_.manners.apart);
      if (!called && !self_.chance(self_.character.instincts.curiosity)) continue;
      other->apart_until = kLongAgo;
      other->in_company = true;
      focus_ = other;
      if (other->feeling < 0 || self_.inclined(self_.character.instincts.temper, Tone::kHostile)) {
        return fsm::go(Mode::kHiss, "startled by " + other->name);
      }
      return fsm::go(Mode::kCoax, "curious about " + other->name);
    }
    if (self_.now() >= walk_due_) wander();
    return fsm::kStay;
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

  fsm::Next<Mode> coax() {
    if (focus_->feeling < 0) return fsm::go(Mode::kHiss, "hurt by " + focus_->name);
    return pester(self_.character.phrases.warm, kCoaxing);
  }

  fsm::Next<Mode> hiss() {
    if (self_.now() >= action_due_) {
      action_due_ = self_.after(self_.manners.act_every);
      self_.act_on_impulse(*focus_, true);
    }
    return pester(self_.character.phrases.cold, kHissing);
  }

  fsm::Next<Mode> pester(const std::vector<std::string>& noises, Smilies smilies) {
    if (self_.now() - focus_->seen_at > self_.manners.out_of_sight.least) {
      return fsm::go(Mode::kRoam, "lost sight of " + focus_->name);
    }
    if (self_.now() >= meeting_ends_at_) return fsm::go(Mode::kRoam, "lost interest");
    legs_.attend(*focus_);
    if (self_.now() >= noise_due_) {
      noise_due_ = self_.after(self_.manners.talk_every);
      self_.turn().say_to(focus_->name, self_.turn().random().pick(noises) + smilies_text(smilies));
    }
    return fsm::kStay;
  }

  Self self_;
  Perception perception_{self_};
  Legs legs_{self_};
  fsm::Machine<Mode> machine_{Mode::kRoam};
  Acquaintance* focus_ = nullptr;
  Tick meeting_ends_at_ = 0;
  Tick noise_due_ = 0;
  Tick action_due_ = 0;
  Tick walk_due_ = 0;
  Note focus_note_{"focus"};
};

}  // namespace

std::unique_ptr<Bot> make_creature(const Rules& rules, const Character& character) {
  return std::make_unique<Creature>(rules, character);
}

}  // namespace hamlet::cast

#include "engine/record/cost.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>

#include "engine/world/display.h"
#include "hamlet/v1/recording.pb.h"
#include "proto/limits.h"

namespace hamlet::record {
namespace {

using google::protobuf::FieldDescriptor;

struct Price {
  std::size_t memory = 0;
  std::size_t work = 0;
};

constexpr Price kListedMessage{512, 48};
constexpr Price kSingleMessage{64, 8};
constexpr Price kSingleText{48, 4};
constexpr Price kListedTextOrUnknown{128, 16};
constexpr Price kListedNumber{20, 2};
constexpr Price kHalfALevel{100, 16};
/// A scene keeps each in a tree, and a page's data has a list for each.
constexpr Price kChangedCell{256, 64};
constexpr std::size_t kLastingOfAChangedCell = 96;
/// JSON writes it as six bytes, and a page's data has a few copies of that.
constexpr Price kEscapedByte{24, 8};
/// In speech it may begin the name of an addressee.
constexpr Price kComma{160, 4};
/// Loading a world takes about this much, and more for its size.
constexpr std::size_t kWorkOfAnEra = 256 * 1024;

enum class Role {
  kPlain,
  kLevels,
  kGauge,
  kField,
  kFieldName,
  kCells,
  kEra,
  kName,
  kHearers,
  kChangedCells
};

/// What one field of a message costs, each time that it comes.
struct FieldCost {
  enum class Type { kUnknown, kNumber, kText, kMessage };

  Type type = Type::kUnknown;
  std::uint32_t wire_type = 0;  ///< Of a number that is not packed.
  bool repeated = false;
  bool is_string = false;  ///< And not `bytes`.
  Price price = kListedTextOrUnknown;
  Role role = Role::kPlain;
  const std::vector<FieldCost>* members = nullptr;
};

/// By field number.
using FieldCosts = std::vector<FieldCost>;

enum WireType : std::uint32_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

Role role_of(std::string_view field) {
  if (field == "Frame.MindReport.levels") return Role::kLevels;
  if (field == "Frame.MindReport.gauges") return Role::kGauge;
  if (field == "Frame.Display.fields") return Role::kField;
  if (field == "Frame.Display.Field.name") return Role::kFieldName;
  if (field == "Frame.Arrival.name" || field == "Body.name") return Role::kName;
  if (field == "Frame.Utterance.heard_by") return Role::kHearers;
  if (field == "ChangedCells.indices") return Role::kChangedCells;
  if (field == "Grid.cells") return Role::kCells;
  return field == "RecordingHeader.past" ? Role::kEra : Role::kPlain;
}

Price price_of_listed(std::string_view field) {
  // The viewer makes an object with many members of each of these.
  constexpr std::size_t kLargeObject = 1024;
  if (field == "Frame.events" || field == "Frame.speech") return {kLargeObject, 256};
  if (field == "Report.appraisals") return {kLargeObject, 256};
  // For the rest, readers search lists or do work for each seat. A high price is safe, since none
  // compresses well in a real session: a frame has a hash of eight bytes, and the others have seats
  // or names that differ.
  if (field == "FrameBlock.frames") return {kListedMessage.memory, 32 * 1024};
  for (const char* searched : {"Frame.arrivals", "Frame.reports", "Frame.Display.figures",
                               "RecordingHeader.places", "RecordingHeader.items"}) {
    if (field == searched) return {kListedMessage.memory, 4096};
  }
  return kListedMessage;
}

/// The schema in a form that is quick to walk. No message of it holds one of its own kind.
class Schema {
 public:
  Schema()
      : kinds_{{BlockKind::kHeader, &learn(*v1::RecordingHeader::descriptor())},
               {BlockKind::kFrames, &learn(*v1::FrameBlock::descriptor())},
               {BlockKind::kKeyframe, &learn(*v1::Keyframe::descriptor())},
               {BlockKind::kEnd, &learn(*v1::RecordingEnd::descriptor())}} {}

  const FieldCosts& of(BlockKind kind) const { return *kinds_.at(kind); }

 private:
  const FieldCosts& learn(const google::protobuf::Descriptor& message) {
    const auto [entry, is_new] = messages_.try_emplace(&message);
    FieldCosts& members = entry->second;
    for (int i = 0; is_new && i < message.field_count(); ++i) {
      const auto number = static_cast<std::size_t>(message.field(i)->number());
      members.resize(std::max(members.size(), number + 1));
      members[number] = member_for(*message.field(i));
    }
    return members;
  }

  FieldCost member_for(const FieldDescriptor& field) {
    const std::string name(field.full_name().substr(field.file()->package().size() + 1));
    FieldCost member{.repeated = field.is_repeated(), .role = role_of(name)};
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      member.type = FieldCost::Type::kMessage;
      member.price = member.repeated ? price_of_listed(name) : kSingleMessage;
      member.members = &learn(*field.message_type());
    } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      member.type = FieldCost::Type::kText;
      member.is_string = field.type() == FieldDescriptor::TYPE_STRING;
      member.price = member.repeated ? kListedTextOrUnknown : kSingleText;
    } else {
      member.type = FieldCost::Type::kNumber;
      const bool is_fixed = field.type() == FieldDescriptor::TYPE_DOUBLE ||
                            field.type() == FieldDescriptor::TYPE_FIXED64;
      member.wire_type = is_fixed ? kFixed64 : kVarint;
      member.price = member.repeated ? kListedNumber : Price{};
    }
    return member;
  }

  std::map<const google::protobuf::Descriptor*, FieldCosts> messages_;
  std::map<BlockKind, const FieldCosts*> kinds_;
};

}  // namespace

class CostMeter::Walk {
 public:
  Walk(CostMeter& meter, const Block& block)
      : meter_(meter),
        payload_(block.payload),
        in_(reinterpret_cast<const std::uint8_t*>(payload_.data()),
            static_cast<int>(payload_.size())),
        cost_{.memory = kCopiesOfAPayload * payload_.size(), .work = payload_.size()} {
    static const Schema schema;
    cost_.parses = message(schema.of(block.kind), payload_.size());
    // Each level gets a copy of its gauge's names.
    pay({2 * longest_gauge_, longest_gauge_ / 2}, half_levels_);
    // Rows of events spell out each hearer, and `diff` holds a frame's rows.
    pay({3 * meter_.longest_name_, meter_.longest_name_ / 4}, hearers_);
    cost_.work += eras_ * (kWorkOfAnEra + payload_.size() / 4);
  }

  const Cost& cost() const { return cost_; }

 private:
  std::size_t position() const { return static_cast<std::size_t>(in_.CurrentPosition()); }

  void pay(Price price, std::size_t times = 1) {
    cost_.memory += price.memory * times;
    cost_.work += price.work * times;
  }

  bool message(const FieldCosts& members, std::size_t end) {
    static const FieldCost kUnknown;
    while (position() < end) {
      const std::uint32_t tag = in_.ReadTag();
      const std::uint32_t number = tag >> 3U;
      const std::uint32_t wire_type = tag & 7U;
      const FieldCost& member = number < members.size() ? members[number] : kUnknown;
      if (number == 0 || !(wire_type == kSized ? sized(member) : plain(member, wire_type))) {
        return false;
      }
    }
    return position() == end;
  }

  bool plain(const FieldCost& member, std::uint32_t wire_type) {
    if (member.type == FieldCost::Type::kNumber && member.wire_type == wire_type) {
      numbers(member, 1);
    } else {
      pay(kListedTextOrUnknown);
    }
    std::uint64_t ignored = 0;
    if (wire_type == kVarint) return in_.ReadVarint64(&ignored);
    return (wire_type == kFixed64 && in_.Skip(8)) || (wire_type == kFixed32 && in_.Skip(4));
  }

  bool sized(const FieldCost& member) {
    int size = 0;
    if (!in_.ReadVarintSizeAsInt(&size)) return false;
    const std::string_view bytes = payload_.substr(position(), static_cast<std::size_t>(size));
    if (std::ssize(bytes) != size) return false;
    if (member.type == FieldCost::Type::kMessage) {
      pay(member.price);
      if (member.role == Role::kGauge) longest_gauge_ = std::max(longest_gauge_, bytes.size());
      if (member.role == Role::kEra) ++eras_;
      if (!message(*member.members, position() + bytes.size())) return false;
      if (member.role == Role::kField) note_field();
      return true;
    }
    if (member.type == FieldCost::Type::kNumber && member.repeated) {
      const auto ends_a_number = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
      numbers(member, static_cast<std::size_t>(std::ranges::count_if(bytes, ends_a_number)));
    } else {
      text(member, bytes);
    }
    return in_.Skip(size);
  }

  void numbers(const FieldCost& member, std::size_t count) {
    pay(member.role == Role::kLevels ? kHalfALevel : member.price, count);
    if (member.role == Role::kLevels) half_levels_ += count;
    if (member.role == Role::kHearers) hearers_ += count;
    if (member.role != Role::kChangedCells) return;
    pay(kChangedCell, count);
    cost_.lasting += count * kLastingOfAChangedCell;
  }

  void text(const FieldCost& member, std::string_view bytes) {
    pay(member.type == FieldCost::Type::kText ? member.price : kListedTextOrUnknown);
    if (member.is_string) {
      const auto is_escaped = [](unsigned char byte) {
        return byte < ' ' || byte == 0x7F || byte == '<' || byte == '"' || byte == '\\';
      };
      pay(kEscapedByte, static_cast<std::size_t>(std::ranges::count_if(bytes, is_escaped)));
      pay(kComma, static_cast<std::size_t>(std::ranges::count(bytes, ',')));
    }
    // Agents send nothing so long, and a reader may keep it as a name, a state or a label.
    if (bytes.size() > limits::kTextBytes) cost_.lasting += bytes.size();
    if (member.role == Role::kCells) meter_.cells_ = std::max(meter_.cells_, bytes.size());
    if (member.role == Role::kName) {
      meter_.longest_name_ = std::max(meter_.longest_name_, bytes.size());
    }
    if (member.role == Role::kFieldName) field_name_ = bytes;
  }

  void note_field() {
    if (meter_.fields_.size() < Display::kMostFields) meter_.fields_.emplace(field_name_);
    field_name_ = {};
  }

  CostMeter& meter_;
  std::string_view payload_;
  google::protobuf::io::CodedInputStream in_;
  Cost cost_;
  std::string_view field_name_;
  std::size_t longest_gauge_ = 0;
  std::size_t half_levels_ = 0;
  std::size_t hearers_ = 0;
  std::size_t eras_ = 0;
};

Cost CostMeter::of(const Block& block) { return Walk(*this, block).cost(); }

std::size_t CostMeter::field_memory() const {
  return fields_.size() * cells_ * sizeof(Field::value_type) * kCopiesOfAPayload;
}

}  // namespace hamlet::record

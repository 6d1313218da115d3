// Text and protobuf are two encodings of one schema: each must carry every value exactly.

#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include <gmock/gmock.h>

#include "hamlet/proto/random.h"
#include "proto/command_fields.h"
#include "proto/gamebots/agent_lines.h"
#include "proto/gamebots/server_lines.h"
#include "proto/limits.h"
#include "proto/protobuf.h"
#include "proto/protobuf_batches.h"
#include "proto/protocol_error.h"

namespace hamlet {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int kCases = 300;

/// Seeded values that lean towards what breaks an encoding.
struct Arbitrary {
  Random random;

  template <class Make>
  auto some(Make make) {
    std::vector<decltype((this->*make)())> list;
    for (int left = random.between(0, 3); left > 0; --left) list.push_back((this->*make)());
    return list;
  }

  std::string text() {
    static const std::vector<std::string> kPieces{"a",
                                                  " ",
                                                  "}",
                                                  "{",
                                                  "\\",
                                                  "\r",
                                                  "\n",
                                                  "\"",
                                                  "1",
                                                  "true",
                                                  "[1]",
                                                  "1.5",
                                                  "\t",
                                                  "é",
                                                  "日本",
                                                  "😀",
                                                  std::string(1, '\0'),
                                                  "\r\nDONE"};
    std::string made;
    for (int left = random.between(0, 5); left > 0; --left) made += random.pick(kPieces);
    return made;
  }
  std::string name() {
    return random.pick(std::vector<std::string>{"Ada", "b.c", "Žofie", "7", "x-y_z"});
  }
  std::int32_t whole() { return random.between(-limits::kCoordinate, limits::kCoordinate); }
  Vec3 point() { return {whole(), whole(), whole()}; }
  double number() {
    const auto any = std::bit_cast<double>(random.next());
    return random.chance(0.3) || !std::isfinite(any) ? random.between(-2, 2) : any;
  }
  Attribute attribute() {
    const std::vector<Value> values{random.chance(0.5), static_cast<std::int64_t>(random.next()),
                                    number(), text(), some(&Arbitrary::whole)};
    return {name(), random.pick(values)};
  }
  Attributes attributes() { return some(&Arbitrary::attribute); }
  Body body() {
    return {random.between(1, 4), name(), point(), point(), random.between(0, 65535), attributes()};
  }
  Item item() { return {whole(), name(), point()}; }
  Speech speech() { return {whole(), name(), text()}; }
  Event event() {
    return {name(),
            name(),
            text(),
            text(),
            random.chance(0.5) ? std::optional(item()) : std::nullopt,
            attributes()};
  }
  Batch batch() {
    return {.tick = random.between(1, 1 << 30),
            .last = random.chance(0.5),
            .missed = random.between(0, 2),
            .self = body(),
            .place = name(),
            .moving = random.chance(0.5),
            .carried = some(&Arbitrary::item),
            .agents = some(&Arbitrary::body),
            .items = some(&Arbitrary::item),
            .speech = some(&Arbitrary::speech),
            .events = some(&Arbitrary::event),
            .percepts = attributes()};
  }
  Command command() {
    Command made = random.pick(blank_commands());
    walk_fields(made, *this);
    return made;
  }
  bool has(const CommandField& /*field*/, std::size_t /*position*/) { return random.chance(0.4); }
  void operator()(auto& value, const CommandField& field, std::size_t position) {
    if (!field.optional || has(field, position)) fill(value, field.kind);
  }
  void fill(Vec3& value, CommandField::Kind /*kind*/) { value = point(); }
  void fill(Attributes& values, CommandField::Kind /*kind*/) { values = attributes(); }
  void fill(std::string& value, CommandField::Kind kind) {
    value = kind == CommandField::kText ? text() : name();
  }
  void fill(std::int32_t& value, CommandField::Kind kind) {
    value = kind == CommandField::kLength ? random.between(0, 999) : whole();
  }
  Transition transition() { return {text(), text(), text()}; }
  Appraisal appraisal() {
    return {text(), text(), text(), attributes(), attributes(), attributes()};
  }
  Reason reason() {
    const std::string deed(kCommandNames.at(random.below(kCommandNames.size())));
    return {random.chance(0.2) ? "" : deed, text(), text(), attributes()};
  }
  Level level() { return {name(), name(), number()}; }
  MessageId message() { return whole(); }
  Reply reply() {
    return {.done = random.between(-1, 3),
            .commands = some(&Arbitrary::command),
            .report = {some(&Arbitrary::transition), some(&Arbitrary::appraisal),
                       some(&Arbitrary::level), attributes(), some(&Arbitrary::reason)},
            .lost = some(&Arbitrary::message)};
  }
  std::string name_or_nothing() { return random.chance(0.5) ? name() : ""; }
  Join join() {
    return {.name = name_or_nothing(),
            .shown = attributes(),
            .applies_loss = random.chance(0.5),
            .free_running = random.chance(0.5),
            .skip_map = random.chance(0.5),
            .token = name_or_nothing(),
            .resumable = random.chance(0.5),
            .secret = name_or_nothing()};
  }
  Cell cell() { return {random.between(1, 9), random.between(1, 9), random.between(1, 3)}; }
  Place place() { return {name(), cell(), cell(), cell()}; }
  Welcome welcome() {
    Grid map{cell()};
    for (int left = map.size.x * map.size.y * map.size.z; left > 0; --left) {
      map.cells += random.pick(std::string_view(".#~H>v<^"));
    }
    const bool resumable = random.chance(0.5);
    return {.id = whole(),
            .name = name(),
            .world = text(),
            .seed = random.next(),
            .loss = {{random.fraction(), random.fraction(), 1}},
            .map = random.chance(0.7) ? std::make_shared<const Grid>(map) : nullptr,
            .places = some(&Arbitrary::place),
            .secret = resumable ? name() : "",
            .grace = resumable ? random.fraction() : 0,
            .deadline = random.chance(0.5) ? std::optional(1 + random.fraction()) : std::nullopt};
  }
  Intervention intervention() {
    const Spot spot = random.chance(0.5) ? Spot(name()) : Spot(point());
    return random.pick(std::vector<Intervention>{Cue{name(), name(), attributes()}, Respawn{name()},
                                                 Respawn{name(), spot}, SpawnItem{name(), spot},
                                                 Announce{text()}, EndScene{text()}});
  }
};

/// Fed in pieces of random sizes, as a socket would give them.
std::vector<std::string> lines_of(std::string_view bytes, Random& random) {
  std::vector<std::string> lines;
  gamebots::LineSplitter splitter(limits::kLineBytes);
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, 1 + random.below(90));
    bytes.remove_prefix(piece.size());
    splitter.feed(piece);
    while (const auto line = splitter.next()) lines.emplace_back(*line);
  }
  return lines;
}

AgentMessage decoded(std::string_view text) {
  gamebots::Line line;
  line.parse(text);
  return gamebots::decode_agent_line(line);
}

std::vector<ServerMessage> messages_in(std::string_view text, Random& random) {
  gamebots::ServerDecoder decoder;
  std::vector<ServerMessage> messages;
  for (const std::string& each : lines_of(text, random)) {
    gamebots::Line line;
    line.parse(each);
    if (auto message = decoder.decode(line)) messages.push_back(std::move(*message));
  }
  return messages;
}

template <class Wire, class Plain>
auto through_protobuf(const Plain& value) {
  Wire wire;
  protobuf::put(value, wire);
  EXPECT_TRUE(wire.ParseFromString(wire.SerializeAsString()));
  return protobuf::get(wire);
}

/// What a client gets of it by text, and by gRPC.
template <class Message>
std::array<Message, 2> received(const Message& message, Random& random) {
  std::string text;
  gamebots::encode(message, text);
  const std::vector<ServerMessage> messages = messages_in(text, random);
  EXPECT_EQ(messages.size(), 1U) << text;
  return {std::get<Message>(messages.at(0)),
          std::get<Message>(*through_protobuf<v1::ServerMessage>(message))};
}

template <class Element>
void append(std::vector<Element>& to, const std::vector<Element>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

TEST(Codecs, CarryEveryBatchExactly) {
  Arbitrary make{Random(1)};
  gamebots::BatchEncoder encoder;
  protobuf::BatchEncoder serialiser;
  for (int i = 0; i < kCases; ++i) {
    const Batch batch = make.batch();
    std::string text;
    gamebots::encode(batch, text);
    for (int again = 0; again < 2; ++again) {
      std::string remembered;
      encoder.encode(batch, remembered);
      ASSERT_EQ(remembered, text);
    }
    for (const Batch& got : received(batch, make.random)) ASSERT_TRUE(got == batch) << text;

    v1::ServerMessage wire;
    protobuf::put(batch, wire);
    const std::string plain = wire.SerializeAsString();
    for (int again = 0; again < 2; ++again) {
      std::string remembered;
      serialiser.encode(batch, remembered);
      ASSERT_EQ(remembered.size(), plain.size());
      ASSERT_TRUE(wire.ParseFromString(remembered));
      ASSERT_EQ(wire.SerializeAsString(), plain) << text;
    }
  }
}

TEST(Codecs, CarryEveryReplyExactly) {
  Arbitrary make{Random(2)};
  for (int i = 0; i < kCases; ++i) {
    const Reply reply = make.reply();
    std::string text;
    gamebots::encode(AgentMessage(reply), text);
    Reply joined;
    for (const std::string& line : lines_of(text, make.random)) {
      const Reply part = std::get<Reply>(decoded(line));
      joined.done = part.done;
      append(joined.commands, part.commands);
      append(joined.lost, part.lost);
      append(joined.report.transitions, part.report.transitions);
      append(joined.report.appraisals, part.report.appraisals);
      append(joined.report.reasons, part.report.reasons);
      append(joined.report.levels, part.report.levels);
      append(joined.report.notes, part.report.notes);
    }
    ASSERT_TRUE(joined == reply) << text;
    ASSERT_TRUE(std::get<Reply>(through_protobuf<v1::AgentMessage>(AgentMessage(reply))) == reply)
        << text;
  }
}

TEST(Codecs, CarryEveryJoinAndInterventionExactly) {
  Arbitrary make{Random(3)};
  for (int i = 0; i < kCases; ++i) {
    const AgentMessage join = make.join();
    std::string text;
    gamebots::encode(join, text);
    ASSERT_TRUE(decoded(text) == join) << text;
    ASSERT_TRUE(through_protobuf<v1::AgentMessage>(join) == join) << text;
    const Intervention intervention = make.intervention();
    ASSERT_TRUE(through_protobuf<v1::Intervention>(intervention) == intervention) << i;
  }
}

TEST(Codecs, CarryEveryWelcomeErrorAndFarewellExactly) {
  const auto fields = [](const Welcome& w) {
    return std::tuple(w.id, w.name, w.world, w.seed, w.loss, w.map ? *w.map : Grid(), w.places,
                      w.secret, w.grace, w.deadline);
  };
  Arbitrary make{Random(4)};
  for (int i = 0; i < kCases; ++i) {
    const Welcome welcome = make.welcome();
    for (const auto& got : received(welcome, make.random)) {
      ASSERT_TRUE(fields(got) == fields(welcome)) << i;
    }
    const Error error(make.name(), make.text());
    for (const auto& got : received(error, make.random)) ASSERT_TRUE(got == error) << i;
    const Farewell farewell{make.text()};
    for (const auto& got : received(farewell, make.random)) ASSERT_TRUE(got == farewell) << i;
  }
}

TEST(Codecs, RefuseAWelcomeThatCannotBe) {
  Random random(1);
  for (const Cell size : {Cell{2, 2, 1}, Cell{-3, -1, 1}, Cell{3, 0, 1}, Cell{3, 1, 2}}) {
    const Welcome welcome{.map = std::make_shared<const Grid>(Grid{size, "..."})};
    EXPECT_THROW(through_protobuf<v1::ServerMessage>(welcome), ProtocolError);
  }
  EXPECT_THROW(messages_in("MAP {Size 2,2,1}\nROW {Cells ..}\nSPW\n", random), ProtocolError);
  EXPECT_THROW(messages_in("INITED {BotId 1} {Name a} {World w} {Seed 1} {Loss 2}\n", random),
               ProtocolError);
}

TEST(TextCodec, ReadsWhatAPersonTypes) {
  EXPECT_THAT(std::get<Reply>(decoded("  move{location 10.4, -20}  ")).commands,
              ElementsAre(Command(Move{{10, -20, 0}})));
  EXPECT_EQ(std::get<Reply>(decoded("done")).done, Reply::kOpenTick);
}

TEST(TextCodec, NamesTheCodeAndCauseOfEachFault) {
  const auto expect = [](const char* line, std::string_view code, const char* cause) {
    try {
      decoded(line);
      ADD_FAILURE() << line << " was accepted";
    } catch (const ProtocolError& fault) {
      EXPECT_EQ(fault.error().code, code) << line;
      EXPECT_THAT(fault.what(), HasSubstr(cause));
    }
  };
  expect("MOEV {Location 1,2}", error_code::kUnknownCommand, "did you mean 'MOVE'");
  expect("MESSAGE {Text hello", error_code::kSyntax, "no closing brace");
  expect("MESSAGE hello", error_code::kSyntax, "column 9");
  expect("MESSAGE {Txet hello}", error_code::kSyntax, "did you mean 'Text'");
  expect("MESSAGE {Text a\\qb}", error_code::kSyntax, "unknown escape");
  expect("MOVE {Location nan,0,0}", error_code::kBadValue, "x,y,z");
  expect("MOVE {Location 1e30,0,0}", error_code::kBadValue, "x,y,z");
  expect("PICK", error_code::kBadValue, "needs the key Id");
  expect("DONE {Tick 0}", error_code::kBadValue, "1 or more");
}

TEST(TextCodec, RefusesAnEndlessLineOnceAndGoesOn) {
  gamebots::LineSplitter splitter(8);
  splitter.feed("123456789");
  EXPECT_THROW(splitter.next(), ProtocolError);
  splitter.feed("more of it\nSTOP\r\n");
  EXPECT_EQ(splitter.next(), "STOP");
}

/// The types that a command's fields must have in world.proto, in order.
struct SchemaTypes {
  void operator()(std::int32_t /*value*/, const CommandField& /*field*/) { add("int32"); }
  void operator()(const std::string& /*value*/, const CommandField& /*field*/) { add("string"); }
  void operator()(Vec3 /*value*/, const CommandField& /*field*/) { add("Vec3"); }
  void operator()(const Attributes& /*value*/, const CommandField& /*field*/) {
    add("repeated Attribute");
  }
  template <class... Kinds>
  void one_of(const std::variant<Kinds...>& /*choice*/,
              std::initializer_list<CommandField> fields) {
    EXPECT_EQ(fields.size(), sizeof...(Kinds));
    ((*this)(Kinds(), {}), ...);
  }
  void add(const char* type) { all.emplace_back(type); }

  std::vector<std::string> all;
};

TEST(Commands, EachMatchesItsMessageInTheSchema) {
  const auto* kinds = v1::Command::descriptor();
  ASSERT_EQ(kinds->field_count(), std::ssize(blank_commands()));
  for (const Command& command : blank_commands()) {
    const auto* kind = kinds->field(static_cast<int>(command.index()));
    EXPECT_EQ(kind->name(), kCommandNames[command.index()]);
    EXPECT_EQ(kind->number(), kind->index() + 1);
    std::vector<std::string> types;
    for (int i = 0; i < kind->message_type()->field_count(); ++i) {
      const auto* field = kind->message_type()->field(i);
      const auto* message = field->message_type();
      types.push_back(
          (field->is_repeated() ? "repeated " : "") +
          (message != nullptr ? std::string(message->name()) : std::string(field->type_name())));
    }
    SchemaTypes expected;
    std::visit([&](const auto& one) { one.fields(one, expected); }, command);
    EXPECT_EQ(types, expected.all) << kind->name();
  }
}

TEST(Commands, AMessageThatLacksAChoiceIsToldWhatItNeeds) {
  const auto refusal = [](auto choose_kind) {
    v1::Command command;
    std::invoke(choose_kind, command);
    try {
      protobuf::get(command);
    } catch (const ProtocolError& error) {
      return error.error().text;
    }
    return std::string();
  };
  EXPECT_EQ(refusal(&v1::Command::mutable_move), "move needs a location");
  EXPECT_EQ(refusal(&v1::Command::mutable_go_to), "go_to needs a place or a location");
  EXPECT_EQ(refusal(&v1::Command::mutable_turn_to), "turn_to needs a name, a location or a yaw");
  EXPECT_EQ(refusal(&v1::Command::mutable_follow), "");
}

}  // namespace
}  // namespace hamlet

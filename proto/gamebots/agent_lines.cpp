#include "proto/gamebots/agent_lines.h"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hamlet/proto/text.h"
#include "proto/gamebots/command_lines.h"
#include "proto/protocol_error.h"

namespace hamlet::gamebots {
namespace {

constexpr std::string_view kVariablePrefix = "Variable.";
constexpr std::string_view kEmotionPrefix = "Emotion.";
constexpr std::string_view kGroundPrefix = "Ground.";

void encode_report(const Report& report, std::string& out) {
  for (const Transition& transition : report.transitions) {
    LineWriter(out, "STATE")
        .optional_text("From", transition.from)
        .text("To", transition.to)
        .optional_text("Reason", transition.reason);
  }
  for (const Appraisal& appraisal : report.appraisals) {
    LineWriter(out, "APPRAISAL")
        .text("Event", appraisal.event)
        .optional_text("Cause", appraisal.cause)
        .optional_text("Target", appraisal.target)
        .attributes(appraisal.variables, kVariablePrefix)
        .attributes(appraisal.emotions, kEmotionPrefix)
        .attributes(appraisal.grounds, kGroundPrefix);
  }
  for (const Reason& reason : report.reasons) {
    LineWriter(out, "REASON")
        .text("Text", reason.text)
        .optional_text("Deed", reason.deed)
        .optional_text("Detail", reason.detail)
        .attributes(reason.grounds, kGroundPrefix);
  }
  for (const Level& level : report.levels) {
    LineWriter(out, "LEVEL")
        .text("Group", level.group)
        .text("Name", level.name)
        .number("Value", level.value);
  }
  for (const Attribute& note : report.notes) LineWriter(out, "NOTE").attribute(note);
}

void encode_reply(const Reply& reply, std::string& out) {
  for (const Command& command : reply.commands) encode_command(command, out);
  encode_report(reply.report, out);
  constexpr std::ptrdiff_t kIdsInALine = 1000;
  for (auto id = reply.lost.begin(); id != reply.lost.end();) {
    const auto end = id + std::min(kIdsInALine, reply.lost.end() - id);
    LineWriter(out, "LOST").text("Messages", fmt::to_string(fmt::join(id, end, ",")));
    id = end;
  }
  if (reply.done == 0) return;
  LineWriter line(out, "DONE");
  if (reply.done != Reply::kOpenTick) line.integer("Tick", reply.done);
}

void encode_join(const Join& join, std::string& out) {
  LineWriter line(out, "INIT");
  line.optional_text("Name", join.name).integer("Protocol", join.protocol);
  if (join.applies_loss) line.flag("AppliesLoss", true);
  if (join.free_running) line.flag("FreeRunning", true);
  if (join.skip_map) line.flag("SkipMap", true);
  if (join.resumable) line.flag("Resumable", true);
  line.optional_text("Token", join.token).optional_text("Secret", join.secret);
  line.optional_text("Session", join.session);
  line.attributes(join.shown);
}

AgentMessage reporting(Report report) { return Reply{.report = std::move(report)}; }

AgentMessage read_init(const Line& line) {
  // The version comes first: a later protocol may have keys that this one does not know.
  const std::int32_t protocol = line.integer32("Protocol");
  if (protocol != kProtocolVersion) return Join{.protocol = protocol};
  line.allow_only({"Name", "Protocol", "AppliesLoss", "FreeRunning", "SkipMap", "Token",
                   "Resumable", "Secret", "Session", "Team", "@"});
  return Join{.name = line.word("Name", ""),
              .shown = line.attributes(),
              .applies_loss = line.flag("AppliesLoss"),
              .free_running = line.flag("FreeRunning"),
              .skip_map = line.flag("SkipMap"),
              .token = line.word("Token", ""),
              .resumable = line.flag("Resumable"),
              .secret = line.word("Secret", ""),
              .session = line.word("Session", "")};
}

AgentMessage read_leave(const Line& line) {
  line.allow_only({});
  return Leave{};
}

AgentMessage read_done(const Line& line) {
  line.allow_only({"Tick"});
  if (!line.has("Tick")) return Reply{.done = Reply::kOpenTick};
  const Tick tick = line.integer("Tick");
  if (tick < 1) throw ProtocolError(error_code::kBadValue, "Tick of DONE must be 1 or more");
  return Reply{.done = tick};
}

AgentMessage read_lost(const Line& line) {
  line.allow_only({"Messages"});
  return Reply{.lost = line.integers("Messages")};
}

AgentMessage read_state(const Line& line) {
  line.allow_only({"From", "To", "Reason"});
  return reporting(
      {.transitions = {{line.text("From", ""), line.text("To"), line.text("Reason", "")}}});
}

AgentMessage read_appraisal(const Line& line) {
  line.allow_only({"Event", "Cause", "Target", kVariablePrefix, kEmotionPrefix, kGroundPrefix});
  return reporting(
      {.appraisals = {{line.text("Event"), line.text("Cause", ""), line.text("Target", ""),
                       line.attributes(kVariablePrefix), line.attributes(kEmotionPrefix),
                       line.attributes(kGroundPrefix)}}});
}

AgentMessage read_reason(const Line& line) {
  line.allow_only({"Text", "Deed", "Detail", kGroundPrefix});
  return reporting({.reasons = {{line.text("Deed", ""), line.text("Detail", ""), line.text("Text"),
                                 line.attributes(kGroundPrefix)}}});
}

AgentMessage read_level(const Line& line) {
  line.allow_only({"Group", "Name", "Value"});
  return reporting({.levels = {{line.word("Group"), line.word("Name"), line.number("Value")}}});
}

AgentMessage read_note(const Line& line) {
  line.allow_only({"@"});
  return reporting({.notes = line.attributes()});
}

struct LineReader {
  std::string_view type;
  AgentMessage (*read)(const Line&);
};

constexpr auto kReaders = std::to_array<LineReader>({{"DONE", read_done},
                                                     {"LEVEL", read_level},
                                                     {"STATE", read_state},
                                                     {"APPRAISAL", read_appraisal},
                                                     {"REASON", read_reason},
                                                     {"NOTE", read_note},
                                                     {"LOST", read_lost},
                                                     {"INIT", read_init},
                                                     {"DISCONNECT", read_leave},
                                                     {"QUIT", read_leave}});

}  // namespace

void encode(const AgentMessage& message, std::string& out) {
  std::visit(Overloaded{[&](const Join& join) { encode_join(join, out); },
                        [&](const Reply& reply) { encode_reply(reply, out); },
                        [&](Leave) { const LineWriter line(out, "DISCONNECT"); }},
             message);
}

AgentMessage decode_agent_line(const Line& line) {
  for (const LineReader& reader : kReaders) {
    if (line.is(reader.type)) return reader.read(line);
  }
  if (std::optional<Command> command = decode_command(line)) {
    Reply reply;
    reply.commands.push_back(std::move(*command));
    return reply;
  }
  std::vector<std::string> types = command_words();
  for (const LineReader& reader : kReaders) types.emplace_back(reader.type);
  throw ProtocolError(error_code::kUnknownCommand,
                      quote(line.type()) + " is not a command" + did_you_mean(line.type(), types));
}

}  // namespace hamlet::gamebots

#include "server/viewer/transcript.h"

#include <map>
#include <utility>

#include "proto/gamebots/agent_lines.h"
#include "proto/gamebots/server_lines.h"

namespace hamlet::web {
namespace {

std::string commands_of(const Frame& frame, AgentId agent) {
  Reply reply;
  for (const Order& order : frame.inputs.orders) {
    if (order.agent == agent) reply.commands.push_back(order.command);
  }
  std::string lines;
  gamebots::encode(reply, lines);
  return lines;
}

std::string report_of(const Frame& frame, AgentId agent) {
  Reply reply;
  for (const MindReport& mind : frame.reports) {
    if (mind.agent == agent) reply.report = mind.report;
  }
  for (const Loss& loss : frame.losses) {
    if (loss.receiver == agent) reply.lost.push_back(loss.message);
  }
  std::string lines;
  gamebots::encode(reply, lines);
  return lines;
}

}  // namespace

TranscriptEntry transcript_entry(const Frame& frame, AgentId agent, std::string batch_lines) {
  return {frame.tick, commands_of(frame, agent), std::move(batch_lines), report_of(frame, agent)};
}

std::vector<std::string> transcripts(Archive& archive, const Segment& segment, AgentId first,
                                     AgentId last) {
  std::map<std::pair<AgentId, Tick>, std::string> batches;
  archive.relive(segment, [&](const Batch& batch, const WorldState& /*state*/) {
    const AgentId agent = batch.self.id;
    if (agent >= first && agent <= last) gamebots::encode(batch, batches[{agent, batch.tick}]);
  });
  std::vector<std::string> documents;
  for (AgentId agent = first; agent <= last; ++agent) {
    std::vector<TranscriptEntry> entries;
    entries.reserve(segment.frames.size());
    for (const auto& shared : segment.frames) {
      const Frame& frame = shared->frame();
      entries.push_back(transcript_entry(frame, agent, std::move(batches[{agent, frame.tick}])));
    }
    documents.push_back(to_json(entries));
  }
  return documents;
}

}  // namespace hamlet::web

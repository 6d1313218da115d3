#pragma once

#include <cstdint>
#include <string_view>

#include "engine/loader/world_spec.h"
#include "engine/record/blocks.h"
#include "engine/world/changed_map.h"
#include "engine/world/display.h"
#include "hamlet/v1/recording.pb.h"
#include "proto/protobuf.h"
#include "proto/protocol_error.h"

/// What the encoders and decoders of payloads share. For their source files alone.
namespace hamlet::record {

using protobuf::get;
using protobuf::get_all;
using protobuf::put;
using protobuf::put_all;
using Numbers = google::protobuf::RepeatedField<std::int32_t>;

inline void parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Damage("its contents cannot be parsed");
  }
}

/// Readers index by seat, so a number that no session gives must not reach them.
inline AgentId checked_seat(std::int64_t agent) {
  if (agent < 1 || agent > WorldSpec::kMostSeats) throw Damage("it names a seat that cannot be");
  return static_cast<AgentId>(agent);
}

void put_display(const DisplayChanges& changes, v1::Frame::Display& to);
DisplayChanges get_display(const v1::Frame::Display& from);

template <class Changes>
void put_cells(const Changes& changes, v1::ChangedCells& to) {
  for (const auto& [index, kind] : changes) {
    to.add_indices(index);
    to.mutable_kinds()->push_back(kind);
  }
}
std::vector<CellChange> get_cells(const v1::ChangedCells& from);

template <class Decode>
auto or_damage(Decode decode) {
  try {
    return decode();
  } catch (const ProtocolError& error) {
    throw Damage(error.what());
  }
}

}  // namespace hamlet::record

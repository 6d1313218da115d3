#include "proto/protobuf_batches.h"

#include <array>
#include <tuple>

#include <google/protobuf/io/coded_stream.h>

#include "proto/protobuf.h"

namespace hamlet::protobuf {
namespace {

/// Appends a serialised message as a field of another.
void append_field(int field, const std::string& message, std::string& out) {
  using Coder = google::protobuf::io::CodedOutputStream;
  constexpr std::uint32_t kLengthDelimited = 2;
  std::array<std::uint8_t, 16> head{};
  std::uint8_t* end = Coder::WriteTagToArray(
      (static_cast<std::uint32_t>(field) << 3U) | kLengthDelimited, head.data());
  end = Coder::WriteVarint64ToArray(message.size(), end);
  out.append(reinterpret_cast<const char*>(head.data()),
             static_cast<std::size_t>(end - head.data()));
  out += message;
}

}  // namespace

void BatchEncoder::append_body(int field, const Body& body) {
  const auto serialise = [this](const Body& changed, std::string& bytes) {
    body_.clear_shown();  // The rest is overwritten; Clear would free its vectors.
    put(changed, body_);
    std::ignore = body_.AppendToString(&bytes);
  };
  append_field(field, bodies_.bytes_of(body, serialise), fields_);
}

void BatchEncoder::encode(const Batch& batch, std::string& out) {
  rest_.Clear();
  put_all_but_bodies(batch, rest_);
  std::ignore = rest_.SerializeToString(&fields_);  // It fails only past 2 GB.
  bodies_.expect(batch.agents);
  append_body(v1::Batch::kSelfFieldNumber, batch.self);
  for (const Body& body : batch.agents) append_body(v1::Batch::kAgentsFieldNumber, body);
  append_field(v1::ServerMessage::kBatchFieldNumber, fields_, out);
}

}  // namespace hamlet::protobuf

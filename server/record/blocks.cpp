#include "hamlet/server/record/blocks.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::record {
namespace {

// As in PNG's signature, the high bit and the line ending show up a transfer in text mode.
constexpr std::string_view kMagic = "\x89HAMLET\r\n\x1a";
constexpr std::size_t kBlockHeaderBytes = 24;
constexpr int kCompressionLevel = 3;

template <class Unsigned>
void append_little_endian(std::string& bytes, Unsigned value) {
  for (std::size_t i = 0; i < sizeof value; ++i) bytes += static_cast<char>(value >> (8 * i));
}

template <class Unsigned>
Unsigned little_endian_at(std::string_view bytes, std::size_t at) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < sizeof(Unsigned); ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[at + i])} << (8 * i);
  }
  return static_cast<Unsigned>(value);
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string compressed(std::string_view plain) {
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

std::optional<std::string> decompressed(std::string_view packed) {
  // The values for an unknown size and for an error are both past the limit.
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > kMostBlockBytes) return std::nullopt;
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), size, packed.data(), packed.size()) != size)
    return std::nullopt;
  return plain;
}

}  // namespace

std::string file_signature() {
  std::string bytes(kMagic);
  append_little_endian(bytes, kFormatVersion);
  return bytes;
}

std::string pack(const Block& block) {
  const std::string body = compressed(block.payload);
  std::string bytes;
  append_little_endian(bytes, static_cast<std::uint32_t>(block.kind));
  append_little_endian(bytes, static_cast<std::uint64_t>(block.first_tick));
  append_little_endian(bytes, static_cast<std::uint32_t>(body.size()));
  append_little_endian(bytes, checksum(body));
  append_little_endian(bytes, checksum(bytes));
  return bytes + body;
}

BlockReader::BlockReader(const std::string& path)
    : path_(printable(path)), file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
  if (!file_) throw InputError(fmt::format("{}: {}", path_, std::strerror(errno)));
  std::string signature;
  const bool whole = read(signature, file_signature().size());
  if (!kMagic.starts_with(std::string_view(signature).substr(0, kMagic.size()))) {
    throw InputError(path_ + ": not a Hamlet recording");
  }
  if (!whole) return;
  const auto version = little_endian_at<std::uint16_t>(signature, kMagic.size());
  if (version > kFormatVersion) {
    throw InputError(
        fmt::format("{}: the recording has format version {}, and this Hamlet reads up to version "
                    "{}; use a newer release",
                    path_, version, kFormatVersion));
  }
}

bool BlockReader::read(std::string& bytes, std::size_t count) {
  // In pieces, so that a size which the file cannot back costs no memory.
  constexpr std::size_t kPiece = 1U << 20U;
  bytes.clear();
  while (bytes.size() < count && std::feof(file_.get()) == 0) {
    const std::size_t had = bytes.size();
    bytes.resize(had + std::min(kPiece, count - had));
    bytes.resize(had + std::fread(&bytes[had], 1, bytes.size() - had, file_.get()));
    if (std::ferror(file_.get()) != 0) {
      throw InputError(fmt::format("{}: {}", path_, std::strerror(errno)));
    }
  }
  position_ += std::ssize(bytes);
  return bytes.size() == count;
}

std::optional<Block> BlockReader::next() {
  offset_ = position_;
  std::string head;
  if (!read(head, kBlockHeaderBytes)) return std::nullopt;
  if (checksum(std::string_view(head).substr(0, 20)) != little_endian_at<std::uint32_t>(head, 20)) {
    throw Damage("its head fails its checksum");
  }
  std::string body;
  if (!read(body, little_endian_at<std::uint32_t>(head, 12))) return std::nullopt;
  if (checksum(body) != little_endian_at<std::uint32_t>(head, 16)) {
    throw Damage("it fails its checksum");
  }
  auto payload = decompressed(body);
  if (!payload) throw Damage("it cannot be decompressed");
  return Block{static_cast<BlockKind>(little_endian_at<std::uint32_t>(head, 0)),
               static_cast<Tick>(little_endian_at<std::uint64_t>(head, 4)), std::move(*payload)};
}

}  // namespace hamlet::record

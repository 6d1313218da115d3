#include "engine/record/blocks.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

#include "engine/record/file_locks.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::record {
namespace {

// No UTF-8 text holds the first byte, so nothing that an agent says can pass for a head.
constexpr std::string_view kMarker = "\xffHBK";
constexpr std::size_t kHeadBytes = Head::kBytes;
constexpr std::size_t kCheckedHeadBytes = kHeadBytes - 4;
constexpr std::int64_t kSearchBytes = 16 * 1024;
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

std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far = 0) {
  return static_cast<std::uint32_t>(
      crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// It covers the offset, so a head is sound only in its own place.
std::uint32_t head_checksum(std::string_view head, std::int64_t offset) {
  std::string place;
  append_little_endian(place, static_cast<std::uint64_t>(offset));
  return checksum(place, checksum(head.substr(0, kCheckedHeadBytes)));
}

std::string bytes_of(const Head& head) {
  std::string bytes(kMarker);
  append_little_endian(bytes, static_cast<std::uint32_t>(head.kind));
  append_little_endian(bytes, static_cast<std::uint64_t>(head.first_tick));
  append_little_endian(bytes, static_cast<std::uint64_t>(head.keyframe));
  append_little_endian(bytes, head.ticks);
  append_little_endian(bytes, head.body_bytes);
  append_little_endian(bytes, head.body_checksum);
  append_little_endian(bytes, head_checksum(bytes, head.offset));
  return bytes;
}

/// Nothing unless the bytes start with a sound head.
std::optional<Head> parse_head(std::string_view bytes, std::int64_t offset) {
  constexpr std::uint64_t kMostTicks = std::uint64_t{1} << 53U;
  if (bytes.size() < kHeadBytes || !bytes.starts_with(kMarker) ||
      head_checksum(bytes, offset) != little_endian_at<std::uint32_t>(bytes, kCheckedHeadBytes)) {
    return std::nullopt;
  }
  const auto first_tick = little_endian_at<std::uint64_t>(bytes, 8);
  const auto keyframe = little_endian_at<std::uint64_t>(bytes, 16);
  if (first_tick > kMostTicks || std::cmp_greater(keyframe, offset)) return std::nullopt;
  return Head{.offset = offset,
              .kind = static_cast<BlockKind>(little_endian_at<std::uint32_t>(bytes, 4)),
              .first_tick = static_cast<Tick>(first_tick),
              .ticks = little_endian_at<std::uint32_t>(bytes, 24),
              .keyframe = static_cast<std::int64_t>(keyframe),
              .body_bytes = little_endian_at<std::uint32_t>(bytes, 28),
              .body_checksum = little_endian_at<std::uint32_t>(bytes, 32)};
}

}  // namespace

BlockPacker::BlockPacker() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!compressor_) throw std::bad_alloc();
}

std::string BlockPacker::pack(const Block& block, std::size_t least_bytes) {
  const std::string& plain = block.payload;
  if (plain.size() > kMostBlockBytes) throw std::runtime_error("a block would pass 1 GiB");
  std::string body(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(compressor_.get(), body.data(), body.size(),
                                             plain.data(), plain.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  body.resize(size);
  if (Head::kBytes + size < least_bytes) {
    const auto padding = static_cast<std::uint32_t>(least_bytes - size);
    append_little_endian(body, std::uint32_t{ZSTD_MAGIC_SKIPPABLE_START});
    append_little_endian(body, padding);
    body.append(padding, '\0');
  }

  std::string bytes;
  if (offset_ == 0) {
    bytes = kSignature;
    append_little_endian(bytes, kFormatVersion);
    offset_ = BlockReader::kFirstOffset;
  }
  if (block.kind == BlockKind::kKeyframe) keyframe_ = offset_;
  const Head head{.offset = offset_,
                  .kind = block.kind,
                  .first_tick = block.first_tick,
                  .ticks = block.ticks,
                  .keyframe = keyframe_,
                  .body_bytes = static_cast<std::uint32_t>(body.size()),
                  .body_checksum = checksum(body)};
  offset_ = head.end();
  return bytes.append(bytes_of(head)).append(body);
}

BlockReader::BlockReader(const std::string& path)
    : path_(printable(path)),
      file_(nullptr, std::fclose),
      decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!decompressor_) throw std::bad_alloc();
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) fail();
  lock_for_reading(::fileno(file_.get()));
  const bool whole = read(0, kFirstOffset);
  if (!kSignature.starts_with(std::string_view(bytes_).substr(0, kSignature.size()))) {
    throw InputError(path_ + ": not a Hamlet recording");
  }
  if (!whole) return;
  const auto version = little_endian_at<std::uint16_t>(bytes_, kSignature.size());
  if (version == 0) throw InputError(path_ + ": damaged at byte 10: no format has version 0");
  if (version > kFormatVersion) {
    throw InputError(
        fmt::format("{}: the recording has format version {}, and this Hamlet reads up to version "
                    "{}; use a newer release",
                    path_, version, kFormatVersion));
  }
}

void BlockReader::fail() const {
  throw InputError(fmt::format("{}: {}", path_, std::strerror(errno)));
}

std::int64_t BlockReader::size() {
  struct stat facts{};
  if (::fstat(::fileno(file_.get()), &facts) != 0) fail();
  if (!S_ISREG(facts.st_mode)) throw InputError(path_ + ": seeking needs a file, not a pipe");
  return facts.st_size;
}

std::int64_t BlockReader::known_size() {
  struct stat facts{};
  if (::fstat(::fileno(file_.get()), &facts) != 0) fail();
  return S_ISREG(facts.st_mode) ? facts.st_size : position_;
}

bool BlockReader::read(std::int64_t offset, std::size_t count) {
  std::FILE* const file = file_.get();
  if (offset != position_ && ::fseeko(file, offset, SEEK_SET) != 0) fail();
  std::clearerr(file);
  // In pieces, so that a size which the file cannot back costs no memory.
  constexpr std::size_t kPiece = 1U << 20U;
  bytes_.clear();
  while (bytes_.size() < count && std::feof(file) == 0) {
    const std::size_t had = bytes_.size();
    bytes_.resize(had + std::min(kPiece, count - had));
    bytes_.resize(had + std::fread(&bytes_[had], 1, bytes_.size() - had, file));
    if (std::ferror(file) != 0) fail();
  }
  position_ = offset + std::ssize(bytes_);
  return bytes_.size() == count;
}

std::optional<Head> BlockReader::head_at(std::int64_t offset) {
  if (!read(offset, kHeadBytes)) return std::nullopt;
  const auto head = parse_head(bytes_, offset);
  if (!head) throw Damage("its head fails its checksum");
  return head;
}

bool BlockReader::read_body(const Head& head) {
  if (!read(head.offset + Head::kBytes, head.body_bytes)) return false;
  if (checksum(bytes_) != head.body_checksum) throw Damage("it fails its checksum");
  return true;
}

Block BlockReader::unpack(const Head& head, std::size_t most_bytes) {
  // The values for an unknown size and for an error are both past the limit.
  const auto size = ZSTD_getFrameContentSize(bytes_.data(), bytes_.size());
  // The size is only a claim. No four bytes of zstd's stand for more than one block of its own.
  if (size > kMostBlockBytes || size > bytes_.size() / 4 * ZSTD_BLOCKSIZE_MAX) {
    throw Damage("it cannot be decompressed");
  }
  if (size > most_bytes) throw Oversized();
  Block block{head.kind, head.first_tick, std::string(size, '\0'), head.ticks};
  if (ZSTD_decompressDCtx(decompressor_.get(), block.payload.data(), size, bytes_.data(),
                          bytes_.size()) != size) {
    throw Damage("it cannot be decompressed");
  }
  return block;
}

std::optional<Head> BlockReader::first_head_in(std::int64_t from, std::int64_t to) {
  for (; from < to; from += kSearchBytes) {
    const auto span = static_cast<std::size_t>(std::min(kSearchBytes, to - from));
    read(from, span + kHeadBytes - 1);
    for (auto at = bytes_.find(kMarker); at < span; at = bytes_.find(kMarker, at + 1)) {
      const std::int64_t offset = from + static_cast<std::int64_t>(at);
      if (const auto head = parse_head(std::string_view(bytes_).substr(at), offset)) return head;
    }
  }
  return std::nullopt;
}

std::optional<Head> BlockReader::find_tick(Tick tick) {
  std::optional<Head> best;
  for (std::int64_t low = kFirstOffset, high = size(); low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    if (const auto head = first_head_in(middle, high); head && head->first_tick <= tick) {
      best = head;
      low = head->end();
    } else {
      high = middle;
    }
  }
  return best;
}

std::optional<Head> BlockReader::find_last() {
  // Blocks do not overlap, so no byte is checked twice, whatever the heads claim.
  std::int64_t checked_from = size();
  for (std::int64_t to = checked_from; to > kFirstOffset; to -= kSearchBytes) {
    std::vector<Head> heads;
    for (auto head = first_head_in(std::max(to - kSearchBytes, kFirstOffset), to); head;
         head = first_head_in(head->end(), to)) {
      heads.push_back(*head);
    }
    for (; !heads.empty(); heads.pop_back()) {
      const Head& head = heads.back();
      if (head.end() > std::exchange(checked_from, head.offset)) continue;
      if (read(head.offset + Head::kBytes, head.body_bytes) &&
          checksum(bytes_) == head.body_checksum) {
        return head;
      }
    }
  }
  return std::nullopt;
}

}  // namespace hamlet::record

#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hamlet/proto/space.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

/// The container: a signature, then blocks that are each compressed and checksummed on their own.
/// The blocks' heads are the index. Each can be recognised from any starting point, and names its
/// ticks and its keyframe, so a file that was cut or is still growing has its index too.
/// docs/internals/recording-format.md gives the bytes.
namespace hamlet::record {

/// As in PNG's signature, the high bit and the line ending show up a transfer in text mode.
inline constexpr std::string_view kSignature = "\x89HAMLET\r\n\x1a";
inline constexpr std::uint16_t kFormatVersion = 1;
inline constexpr std::size_t kMostBlockBytes = std::size_t{1} << 30U;

enum class BlockKind : std::uint32_t { kHeader = 1, kFrames = 2, kEnd = 3, kKeyframe = 4 };

struct Block {
  BlockKind kind{};
  Tick first_tick = 0;  ///< Of a block without frames: the tick that comes next.
  std::string payload;
  std::uint32_t ticks = 0;  ///< How many frames it holds.
};

/// What stands before a block's body.
struct Head {
  static constexpr std::int64_t kBytes = 40;

  std::int64_t offset = 0;
  BlockKind kind{};
  Tick first_tick = 0;
  std::uint32_t ticks = 0;
  std::int64_t keyframe = 0;  ///< The offset of the latest one, this block included, or 0.
  std::uint32_t body_bytes = 0;
  std::uint32_t body_checksum = 0;

  std::int64_t end() const { return offset + kBytes + body_bytes; }
};

/// A block that is all there, but wrong. The text says how.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A block that would cost more to read than its file's size allows; see budget.h.
class Oversized : public Damage {
 public:
  Oversized() : Damage("it unpacks to far more than a recording of this size may hold") {}
};

/// Turns a file's blocks, in their order, into its bytes.
class BlockPacker {
 public:
  BlockPacker();

  /// The first brings the signature along. A body that packs smaller than `least_bytes` is padded.
  std::string pack(const Block& block, std::size_t least_bytes = 0);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::int64_t offset_ = 0;
  std::int64_t keyframe_ = 0;
};

/// Any call throws InputError if the system cannot read the file. Reading each head and then its
/// body, in order, works on a pipe too. While it lives, no recorder replaces the file.
class BlockReader {
 public:
  static constexpr std::int64_t kFirstOffset = 12;

  /// Throws InputError unless the file starts as a recording that this release can read.
  explicit BlockReader(const std::string& path);

  // These three throw Damage.
  /// Nothing if the file stops first.
  std::optional<Head> head_at(std::int64_t offset);
  /// False if the file stops first.
  bool read_body(const Head& head);
  /// The body that was just read.
  Block unpack(const Head& head, std::size_t most_bytes = kMostBlockBytes);

  // These pass over damage.
  /// The last block that starts at or before that tick.
  std::optional<Head> find_tick(Tick tick);
  /// The last block that is whole and sound.
  std::optional<Head> find_last();

  /// The file's size, or how much has been read of a pipe.
  std::int64_t known_size();

 private:
  [[noreturn]] void fail() const;
  std::int64_t size();
  bool read(std::int64_t offset, std::size_t count);
  /// The first sound head that starts in [from, to).
  std::optional<Head> first_head_in(std::int64_t from, std::int64_t to);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  std::int64_t position_ = 0;
  std::string bytes_;  ///< What was read last.
};

}  // namespace hamlet::record

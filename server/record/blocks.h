#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hamlet/proto/space.h"

/// The container: a signature, then blocks that are each compressed and checksummed on their own.
/// docs/recordings.md gives the bytes.
namespace hamlet::record {

inline constexpr std::uint16_t kFormatVersion = 1;
inline constexpr std::size_t kMostBlockBytes = std::size_t{1} << 30U;

enum class BlockKind : std::uint32_t { kHeader = 1, kFrames = 2, kEnd = 3 };

struct Block {
  BlockKind kind{};
  Tick first_tick = 0;
  std::string payload;
};

/// A block that is all there, but wrong. The text says how.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string file_signature();
/// The block as it is stored.
std::string pack(const Block& block);

class BlockReader {
 public:
  /// Throws InputError unless the file starts as a recording that this release can read.
  explicit BlockReader(const std::string& path);

  /// Nothing once no whole block is left. Throws Damage.
  std::optional<Block> next();
  /// Where the block that was read last starts.
  std::int64_t offset() const { return offset_; }

 private:
  bool read(std::string& bytes, std::size_t count);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::int64_t offset_ = 0;
  std::int64_t position_ = 0;
};

}  // namespace hamlet::record

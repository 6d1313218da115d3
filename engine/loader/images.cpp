#include "engine/loader/images.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::size_t kMostImageBytes = std::size_t{1} << 20U;
constexpr std::size_t kMostImagePixelsASide = 2048;

struct ImageHeader {
  std::string_view media_type;
  std::size_t width = 0;
  std::size_t height = 0;
};

std::size_t big_endian_at(std::string_view bytes, std::size_t at, std::size_t count) {
  if (at + count > bytes.size()) throw InputError("the image is cut short");
  std::size_t number = 0;
  for (const char byte : bytes.substr(at, count)) {
    number = (number << 8U) | static_cast<unsigned char>(byte);
  }
  return number;
}

std::size_t little_endian_at(std::string_view bytes, std::size_t at, std::size_t count) {
  std::size_t number = 0;
  while (count > 0) number = (number << 8U) | big_endian_at(bytes, at + --count, 1);
  return number;
}

ImageHeader jpeg_header(std::string_view bytes) {
  for (std::size_t at = 2; big_endian_at(bytes, at, 1) == 0xFF;) {
    const std::size_t marker = big_endian_at(bytes, at + 1, 1);
    // Baseline, extended or progressive: the frames that browsers decode.
    if (marker >= 0xC0 && marker <= 0xC2) {
      return {"image/jpeg", big_endian_at(bytes, at + 7, 2), big_endian_at(bytes, at + 5, 2)};
    }
    at += marker == 0xFF ? 1 : 2 + big_endian_at(bytes, at + 2, 2);
  }
  throw InputError("the JPEG is damaged, or of a kind that browsers do not show");
}

ImageHeader webp_header(std::string_view bytes) {
  constexpr std::string_view kType = "image/webp";
  constexpr std::size_t kFourteenBits = 0x3FFF;
  const auto number = [&](std::size_t at, std::size_t count) {
    return little_endian_at(bytes, at, count);
  };
  const std::string_view chunk = bytes.substr(12, 4);
  if (chunk == "VP8X") return {kType, number(24, 3) + 1, number(27, 3) + 1};
  if (chunk != "VP8L") return {kType, number(26, 2) & kFourteenBits, number(28, 2) & kFourteenBits};
  return {kType, (number(21, 4) & kFourteenBits) + 1, ((number(21, 4) >> 14U) & kFourteenBits) + 1};
}

ImageHeader image_header(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) {
    return {"image/png", big_endian_at(bytes, 16, 4), big_endian_at(bytes, 20, 4)};
  }
  if (bytes.starts_with("\xFF\xD8")) return jpeg_header(bytes);
  if (bytes.starts_with("RIFF") && bytes.find("WEBP", 8) == 8) return webp_header(bytes);
  if (!trim(without_bom(bytes)).starts_with('<') || bytes.find("<svg") == std::string_view::npos) {
    throw InputError("this is not a PNG, JPEG, WebP or SVG image");
  }
  if (bytes.find("http://www.w3.org/2000/svg") == std::string_view::npos) {
    throw InputError("browsers show an SVG file only with xmlns=\"http://www.w3.org/2000/svg\"");
  }
  return {"image/svg+xml"};
}

}  // namespace

bool is_image_file(std::string_view file) {
  return is_listed({".png", ".jpg", ".jpeg", ".webp", ".svg"},
                   lower(std::filesystem::path(file).extension().string()));
}

std::string read_image_file(const std::string& folder, const std::string& file,
                            std::size_t max_bytes) {
  namespace fs = std::filesystem;
  const std::string path = fs::path(folder) / file;
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (!missing) {
    const fs::path top = fs::canonical(folder.empty() ? "." : folder);
    if (std::ranges::mismatch(top, real).in1 != top.end() || !fs::is_regular_file(real)) {
      throw InputError(printable(path) + ": an image must be a file inside the world's folder");
    }
  }
  return read_file(path, max_bytes);
}

std::string_view image_media_type(std::string_view bytes) {
  if (bytes.size() > kMostImageBytes) {
    throw InputError(fmt::format("the limit for an image is {} MiB", kMostImageBytes >> 20U));
  }
  const auto [media_type, width, height] = image_header(bytes);
  if (std::max(width, height) > kMostImagePixelsASide) {
    throw InputError(fmt::format("the image is {} by {} pixels, and the limit is {} a side", width,
                                 height, kMostImagePixelsASide));
  }
  return media_type;
}

}  // namespace hamlet

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// The image files that a world may hold. Only the viewer's browser decodes them.
namespace hamlet {

/// By the ending of its name.
bool is_image_file(std::string_view file);

/// The bytes of an image. Throws InputError unless it is a plain file inside the folder, whatever
/// links lead to it.
std::string read_image_file(const std::string& folder, const std::string& file,
                            std::size_t max_bytes);

/// Such as "image/png", by its contents. Throws InputError if it is no image, or past a limit.
std::string_view image_media_type(std::string_view bytes);

}  // namespace hamlet

#pragma once

#include <filesystem>
#include <string_view>

#include "server/http/http_server.h"

namespace hamlet::classroom {

/// The folder of the manual's static site. Throws InputError if it is not installed.
std::filesystem::path manual_folder();

/// The site's file at that path, which starts with `/`. Anyone may have it. Throws HttpError.
web::Response manual_file(std::string_view path);

}  // namespace hamlet::classroom

#include "teach/classroom/site/manual_site.h"

#include <map>

#include "server/http/visit.h"
#include "teach/grader/kit.h"

namespace hamlet::classroom {

std::filesystem::path manual_folder() { return course::shared_path("site"); }

web::Response manual_file(std::string_view path) {
  static const std::map<std::string, std::string_view> kTypes{
      {".html", web::kHtml},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".webp", "image/webp"}};
  const std::filesystem::path folder = manual_folder();
  const std::string wanted = folder.string() + std::string(path == "/" ? "/index.html" : path);
  // The request is only compared with the names that are there, so no `..` can lead outside.
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const auto type = kTypes.find(entry.path().extension());
    if (entry.path().string() == wanted && type != kTypes.end()) {
      return {.type = type->second, .file = wanted};
    }
  }
  throw web::HttpError(404, "the manual has no such file");
}

}  // namespace hamlet::classroom

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/output/csv.h"
#include "hamlet/proto/text.h"
#include "lab/export/table_writer.h"
#include "lab/run/json.h"

namespace hamlet::lab {
namespace {

class CsvWriter : public TableWriter {
 public:
  explicit CsvWriter(std::FILE* out) : out_(out), is_terminal_(::isatty(::fileno(out)) != 0) {}

  RowSink begin(const std::string&, const Columns& columns) override {
    std::vector<std::string> names;
    for (const Column& column : columns) names.push_back(column.name);
    write(csv_line(names));
    return [this](const Row& row) {
      std::string line;
      for (const std::optional<Value>& cell : row) {
        if (cell) line += text_of(*cell);
        line += ',';
      }
      line.back() = '\n';
      write(line);
    };
  }

 private:
  std::string text_of(const Value& value) const {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) return line_of(json_of(value));
    // CSV has no escapes, so a file gets each byte, and a terminal only what is harmless to it.
    return csv_text(is_terminal_ ? printable(*text) : *text);
  }

  void write(const std::string& line) const { std::fwrite(line.data(), 1, line.size(), out_); }

  std::FILE* out_;
  bool is_terminal_;
};

class JsonLinesWriter : public TableWriter {
 public:
  explicit JsonLinesWriter(std::FILE* out) : out_(out) {}

  RowSink begin(const std::string&, const Columns& columns) override {
    for (const Column& column : columns) object_[column.name] = nullptr;
    return [this](const Row& row) {
      auto cell = row.begin();
      for (Json& member : object_) {
        member = *cell ? json_of(**cell) : Json();
        ++cell;
      }
      std::fputs((line_of(object_) + '\n').c_str(), out_);
    };
  }

 private:
  std::FILE* out_;
  Json object_;
};

}  // namespace

std::unique_ptr<TableWriter> csv_writer(std::FILE* out) { return std::make_unique<CsvWriter>(out); }

std::unique_ptr<TableWriter> json_lines_writer(std::FILE* out) {
  return std::make_unique<JsonLinesWriter>(out);
}

}  // namespace hamlet::lab

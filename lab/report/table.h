#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hamlet::report {

/// One cell. A fraction is rounded to six significant digits or to a whole number, and NaN is an
/// empty cell.
struct Datum {
  Datum() = default;
  Datum(std::string text) : value(std::move(text)) {}
  Datum(std::string_view text) : value(std::string(text)) {}
  Datum(const char* text) : value(std::string(text)) {}
  Datum(double number);
  template <std::integral Whole>
  Datum(Whole number) : value(static_cast<std::int64_t>(number)) {}

  std::variant<std::monostate, std::int64_t, double, std::string> value;
};

using Row = std::vector<Datum>;

/// The page, the CSV files and the JSON all show the same tables.
struct Table {
  std::string name;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

/// The varied keys' values, for the page to lay its plots out by.
struct Combination {
  std::string label;
  std::vector<std::string> values;
};

struct Report {
  std::string world;
  std::string source;
  bool is_batch = false;
  std::int64_t runs = 0;  ///< Those that the figures count.
  std::int64_t failed = 0;
  std::int64_t missing = 0;
  std::vector<std::string> characters;
  std::vector<std::string> varied;
  std::vector<Combination> settings;
  std::string reference_source;
  std::vector<std::string> warnings;
  std::vector<Table> tables;  ///< None is empty.
};

/// Each throws std::runtime_error if it cannot write.
void write_page(const Report& report, const std::string& path);
void write_csv_files(const Report& report, const std::string& folder);
/// One line, in which each row is an object.
void print_json(const Report& report);

}  // namespace hamlet::report

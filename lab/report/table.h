#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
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
using Columns = std::vector<std::string>;
using RowSink = std::function<void(const Row&)>;
using RowSource = std::function<void(const RowSink&)>;

/// Joins two rows, or two lists of columns.
template <class Item>
std::vector<Item> operator+(std::vector<Item> first, const std::vector<Item>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The page, the CSV files and the JSON all show the same tables.
struct Table {
  std::string name;
  Columns columns;
  std::vector<Row> rows;
  RowSource make_rows;       ///< In place of `rows`, where they may be too many to hold.
  RowSource make_page_rows;  ///< Set if the page has only some of the rows.

  void for_each_row(const RowSink& visit) const;
};

/// The varied keys' values, for the page to lay its plots out by.
struct Combination {
  std::string label;
  std::vector<std::string> values;
};

}  // namespace hamlet::report

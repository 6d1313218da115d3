#include "lab/report/writers.h"

#include <cstdio>
#include <functional>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/output/csv.h"
#include "base/output/files.h"
#include "base/output/ownership.h"
#include "lab/run/json.h"
#include "web/pages.h"

namespace hamlet::report {
namespace {

using lab::Json;
using Sink = std::function<void(const std::string&)>;

constexpr int kJsonVersion = 1;

Json json_of(const Datum& datum) {
  const auto convert = []<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return Json();
    } else {
      return Json(held);
    }
  };
  return std::visit(convert, datum.value);
}

Json heading_of(const Report& report) {
  Json settings = Json::array();
  for (const auto& [label, values] : report.settings) {
    settings.push_back({{"label", label}, {"values", values}});
  }
  Json terms = Json::array();
  for (const Era& era : report.terms) {
    // As text, since JavaScript would round a large number.
    terms.push_back({{"seed", std::to_string(era.seed)},
                     {"loss", era.loss == LossRates() ? "0" : to_string(era.loss)},
                     {"set", era.overrides},
                     {"last_tick", &era == &report.terms.back() ? Json() : Json(era.last_tick)}});
  }
  Json figures = Json::array();
  for (const auto& [table, topic, figure] : report.lead_figures) {
    figures.push_back({{"table", table}, {"topic", topic}, {"figure", figure}});
  }
  return {{"version", kJsonVersion},
          {"world", report.world},
          {"source", report.source},
          {"batch", report.is_batch},
          {"one_at_a_time", report.one_at_a_time},
          {"seconds", report.seconds},
          {"runs", report.runs},
          {"failed", report.failed},
          {"missing", report.missing},
          {"seed", report.terms.back().seed},
          {"seeds", report.seeds},
          {"loss", terms.back()["loss"]},
          {"terms", terms},
          {"ticks", report.is_batch ? Json() : Json(report.ticks)},
          {"reason", report.reason},
          {"lead",
           {{"question", report.lead.question},
            {"figures", std::move(figures)},
            {"sections", report.lead.sections}}},
          {"characters", report.characters},
          {"varied", report.varied},
          {"settings", std::move(settings)},
          {"reference_source", report.reference_source},
          {"warnings", report.warnings}};
}

/// What the page needs to say which rows it lacks.
Json page_limits_of(const Report& report) {
  Json partial = Json::array();
  for (const Table& table : report.tables) {
    if (table.make_page_rows) partial.push_back(table.name);
  }
  return {{"partial", std::move(partial)},
          {"from", seconds_of(report.on_page.first)},
          {"to", seconds_of(report.on_page.last)}};
}

/// A row at a time. The page's form is the shorter: a table's columns, and then its rows as lists.
void write_json(const Report& report, bool for_page, const Sink& write) {
  Json members = heading_of(report);
  if (for_page) members["page"] = page_limits_of(report);
  std::string heading = lab::line_of(members);
  heading.back() = ',';
  write(heading + "\"tables\":{");
  for (const Table& table : report.tables) {
    write(fmt::format("{}\"{}\":[", &table == report.tables.data() ? "" : ",", table.name));
    if (for_page) write(lab::line_of(table.columns));
    const char* separator = for_page ? "," : "";
    const RowSink write_row = [&](const Row& row) {
      Json cells;
      for (std::size_t i = 0; i < row.size(); ++i) {
        (for_page ? cells[i] : cells[table.columns[i]]) = json_of(row[i]);
      }
      write(std::exchange(separator, ",") + lab::line_of(cells));
    };
    if (for_page && table.make_page_rows) {
      table.make_page_rows(write_row);
    } else {
      table.for_each_row(write_row);
    }
    write("]");
  }
  write("}}");
}

/// No text inside the data can then close its script element.
std::string without_angle_brackets(const std::string& json) {
  std::string safe;
  for (const char& c : json)
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return safe;
}

std::string text_of(const Datum& datum) {
  const auto write = []<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return std::string();
    } else {
      return fmt::format("{}", held);
    }
  };
  return std::visit(write, datum.value);
}

std::string file_name_of(const Table& table) { return table.name + ".csv"; }

constexpr Signature kPageSignature{"a report", "<!doctype html>", "<title>Hamlet report</title>"};

void write_page(const Report& report, WholeFile& page) {
  page.write(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n<title>Hamlet report</title>\n<style>");
  page.write(pages::report_style());
  page.write(
      "</style>\n<body>\n<noscript>This report draws itself with JavaScript.</noscript>\n"
      "<script id=\"report\" type=\"application/json\">");
  write_json(report, true,
             [&](const std::string& json) { page.write(without_angle_brackets(json)); });
  page.write("</script>\n<script>");
  page.write(pages::report_script());
  page.write("</script>\n</body>\n</html>\n");
}

void write_table(const Table& table, const OwnedFiles::Sink& write) {
  write(csv_line(table.columns));
  std::vector<std::string> cells;
  table.for_each_row([&](const Row& row) {
    cells.clear();
    for (const Datum& datum : row) cells.push_back(text_of(datum));
    write(csv_line(cells));
  });
}

}  // namespace

void check_page_path(const std::string& path) { check_replaceable(path, kPageSignature); }

void write_files(const Report& report, const std::string& page_path, const std::string& folder) {
  const FolderLock lock(folder);
  OwnedFiles tables(folder, "report");
  std::set<std::string> names;
  for (const Table& table : report.tables) tables.check(*names.insert(file_name_of(table)).first);
  // Opened first, so that neither a refusal nor Ctrl-C leaves a page with another report's tables.
  std::optional<WholeFile> page;
  if (!page_path.empty()) {
    check_page_path(page_path);
    page.emplace(page_path);
  }
  for (const Table& table : report.tables) {
    tables.write(file_name_of(table), [&](const auto& write) { write_table(table, write); });
  }
  // The tables of an earlier report would pass for this one's.
  tables.remove_all_but(names);
  if (!page) return;
  write_page(report, *page);
  page->commit();
}

void print_json(const Report& report) {
  write_json(report, false, [](const std::string& json) { std::fputs(json.c_str(), stdout); });
  std::fputc('\n', stdout);
}

}  // namespace hamlet::report

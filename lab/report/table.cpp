#include "lab/report/table.h"

#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::report {

Datum::Datum(double number) {
  constexpr double kLeastWithSixDigits = 1e5;
  if (!std::isfinite(number)) return;
  if (std::abs(number) < kLeastWithSixDigits) {
    // Adding zero turns -0 into 0.
    value = parse_number(fmt::format("{:.6g}", number)).value_or(0) + 0.0;
  } else {
    value = std::round(number);
  }
}

void Table::for_each_row(const RowSink& visit) const {
  if (make_rows) return make_rows(visit);
  for (const Row& row : rows) visit(row);
}

}  // namespace hamlet::report

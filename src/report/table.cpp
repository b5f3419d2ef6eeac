#include "core/item_value.hpp"
#include "pwinfer/report.hpp"

namespace pwinfer {
namespace {

void add_interval(Record& row, const Item& ends) {
  row.emplace_back("lower", ends ? value_of(ends.as<List>()[0]) : "");
  row.emplace_back("upper", ends ? value_of(ends.as<List>()[1]) : "");
}

void add(Record& row, const Description& from, std::initializer_list<const char*> names) {
  for (const char* name : names) row.emplace_back(name, value_of(from[name]));
}

Record column_row(const Description& test) {
  Record row;
  add(row, test, {"column", "difference", "larger_in", "level", "distance"});
  add_interval(row, test["interval"]);
  add(row, test, {"p_value", "q_value"});
  if (test["verdict"]) add(row, test, {"verdict"});
  return row;
}

// `row` has what its place in the result says.
void add_rows(const Description& whole, const Description& part, Record row, Summary& table) {
  if (part["label"]) add(row, part, {"label"});
  if (const Item& parts = part["each"] ? part["each"] : part["pairs"]) {
    for (const Item& own : parts.as<List>()) add_rows(whole, own.as<Description>(), row, table);
    return;
  }
  if (whole["groups"].as<List>().size() > 2) {
    const Item& groups = part["groups"];
    row.emplace_back("group_1", groups ? value_of(groups.as<List>()[0]) : "");
    row.emplace_back("group_2", groups ? value_of(groups.as<List>()[1]) : "");
  }
  if (!whole["test"]) {
    add(row, part, {"value", "standard_error"});
  } else {
    add(row, part, {"n", "m", "value"});
    add_interval(row, part["interval"]);
    const Item& unadjusted = part["unadjusted_p_value"];
    row.emplace_back("p_value", value_of(unadjusted ? unadjusted : part["p_value"]));
    if (&part != &whole) add(row, part, {"adjusted_p_value", "q_value", "draws", "leading_column"});
    if (whole["verdict"]) add(row, part, {"verdict"});
    if (&part != &whole) add(row, part, {"reason"});
  }
  table.rows.push_back(std::move(row));
}

}  // namespace

Summary table_of(const Description& result) {
  Summary table;
  if (const Item& tests = result["column_tests"]) {
    for (const Item& test : tests.as<List>())
      table.rows.push_back(column_row(test.as<Description>()));
  } else {
    add_rows(result, result, {}, table);
  }
  return table;
}

}  // namespace pwinfer

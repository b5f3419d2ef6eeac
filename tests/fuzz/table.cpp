// Any bytes give valid samples or an InputError. The first byte picks the options.
#include "io/table/reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pwinfer;
  if (size == 0) return 0;
  const int form = data[0] % 4;
  InputOptions options{
      .format = {static_cast<Decimal>(data[0] / 4 % 3), static_cast<Header>(data[0] / 12 % 3)}};
  if (form == 1) options.weights = {"r"};
  if (form == 2) options.weights = {"r", "s"};
  if (form == 3) options.by = "s";
  const std::string text(data + 1, data + size);
  Selection selection = options.selection();
  if (data[0] / 36 % 2 == 1) selection.design.emplace();
  selection.is_for_combined_test = selection.design.has_value();
  if (data[0] / 72 % 2 == 1 && form != 1 && form != 2) selection.each = "r";
  Input input;
  try {
    std::vector tables{parse_table({"a", text}, options.format, {options.by, selection.each})};
    if (form < 2) tables.push_back(parse_table({"b", text.substr(0, size / 2)}, options.format));
    const DataSet data_set = select_data(tables, selection);
    for (const Subset& subset : data_set.subsets) {
      if (subset.data) validate(plain_input(subset.data->pair(0, 1)).samples);
    }
    input = plain_input(data_set);
    if (data_set.tested) input = plain_input(*data_set.tested);
  } catch (const InputError&) {
    return 0;
  }
  validate(input.samples);
  return 0;
}

#include "io/result_file.hpp"

#include <fmt/chrono.h>

#include "core/item_value.hpp"
#include "core/require.hpp"
#include "pwinfer/version.hpp"

namespace pwinfer {
namespace {

constexpr Index format_version = 1;

std::string timestamp(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

void append(Record& record, const Record& more) {
  record.insert(record.end(), more.begin(), more.end());
}

Value identity_text(std::uint64_t identity) { return fmt::format("{:016x}", identity); }

void write_dataset(Hdf5File& file, const std::string& path, const Item& item) {
  if (const auto* vector = std::get_if<Vector>(&item))
    return file.write_numbers(path, *vector, false);
  if (const auto* matrix = std::get_if<Matrix>(&item))
    return file.write_numbers(path, *matrix, true);
  std::vector<Value> values;
  if (const auto* list = std::get_if<List>(&item)) {
    for (const Item& entry : *list) values.push_back(value_of(entry));
  } else {
    for (const Field& field : item.as<Description>().fields) values.push_back(value_of(field.item));
  }
  file.write_column(path, values);
}

void check_format(const Record& attributes) {
  const Value* type = find(attributes, "filetype");
  const Index* version = std::get_if<Index>(find(attributes, "format_version"));
  require(type != nullptr && *type == Value("pwinfer") && version != nullptr,
          "it is not a pwinfer result");
  require(*version == format_version,
          "its format is newer than this program's: upgrade to read version {}", *version);
}

template <class Read>
auto read_from(const std::filesystem::path& path, const Read& read) {
  try {
    const Hdf5File file = Hdf5File::open(path);
    check_format(file.read_attributes("/"));
    return read(file);
  } catch (const std::exception& error) {
    refuse("cannot read {}: {}", path.string(), error.what());
  }
}

std::vector<StoredCell> cells_in(const Hdf5File& file) {
  std::vector<StoredCell> cells(file.read_column("/summary/cell").size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string group = fmt::format("/cells/{}", i);
    cells[i] = {file.read_attributes(group), file.children(group)};
  }
  return cells;
}

Summary summary_in(const Hdf5File& file) {
  Summary summary{file.read_attributes("/"), {}};
  for (const std::string& name : file.children("/summary")) {
    const std::vector<Value> column = file.read_column("/summary/" + name);
    if (summary.rows.empty()) summary.rows.resize(column.size());
    require(column.size() == summary.rows.size(), "its summary's columns differ in length");
    for (std::size_t i = 0; i < column.size(); ++i) summary.rows[i].emplace_back(name, column[i]);
  }
  require(!summary.rows.empty(), "its summary is empty");
  return summary;
}

}  // namespace

ResultWriter::ResultWriter(const std::filesystem::path& path, const std::filesystem::path& staging)
    : path_(path), staged_(path, staging) {
  writing(path_, [&] {
    file_ = Hdf5File::create(staged_.path());
    file_.add_group("/cells");
  });
}

void ResultWriter::add(const std::string& group, const Dataset& dataset) {
  const std::string path = group + "/" + dataset.name;
  const auto [first, is_new] = stored_.emplace(dataset.identity, path);
  if (!is_new && dataset.identity != 0) return file_.add_link(path, first->second);
  file_.write_numbers(path, dataset.values, dataset.is_matrix);
  if (dataset.identity != 0)
    file_.write_attributes(path, {{"identity", identity_text(dataset.identity)}});
}

void ResultWriter::add_to_first_cell(const Dataset& dataset) {
  writing(path_, [&] { add("/cells/0", dataset); });
}

void ResultWriter::add(const CellResult& cell) {
  const std::string group = fmt::format("/cells/{}", rows_.size());
  writing(path_, [&] {
    file_.add_group(group);
    file_.write_attributes(group, cell.attributes);
    for (const Dataset& dataset : cell.datasets) add(group, dataset);
  });
  Record row{{"cell", std::ssize(rows_)}};
  append(row, cell.attributes);
  append(row, cell.results);
  rows_.push_back(std::move(row));
}

void ResultWriter::add(const Description& result) {
  const std::string group = fmt::format("/cells/{}/", rows_.size());
  CellResult cell;
  for (const Field& field : result.fields) {
    if (field.storage == Storage::parameter && field.item)
      cell.attributes.emplace_back(field.stored_name, value_of(field.item));
    if (field.storage == Storage::summary && field.item)
      cell.results.emplace_back(field.stored_name, value_of(field.item));
  }
  add(cell);
  for (const Field& field : result.fields) {
    if (field.storage == Storage::dataset)
      writing(path_, [&] { write_dataset(file_, group + field.stored_name, field.item); });
  }
}

Summary ResultWriter::finish(const Record& more, const Ranks& ranks, double seconds) {
  append(attributes, more);
  const auto now = std::chrono::system_clock::now();
  append(attributes, {{"filetype", "pwinfer"},
                      {"format_version", format_version},
                      {"hdf5_version", hdf5_version()},
                      {"ranks", Index{ranks.size()}},
                      {"threads", Index{threads()}},
                      {"started", timestamp(now - std::chrono::seconds(std::lround(seconds)))},
                      {"finished", timestamp(now)},
                      {"seconds", seconds}});
  append(attributes, build_facts());
  writing(path_, [&] {
    file_.write_attributes("/", attributes);
    file_.add_group("/summary");
    for (const auto& entry : rows_.at(0)) {
      std::vector<Value> column;
      for (const Record& row : rows_) {
        if (const Value* value = find(row, entry.first)) column.push_back(*value);
      }
      if (column.size() == rows_.size()) file_.write_column("/summary/" + entry.first, column);
    }
    file_.close();
    staged_.publish();
  });
  return {std::move(attributes), std::move(rows_)};
}

StoredDraws::StoredDraws(const std::filesystem::path& path, const std::string& build) {
  try {
    const Summary summary = read_result(path);
    const Value* made_by = find(summary.attributes, "build");
    if (made_by == nullptr || *made_by != Value(build)) return;
  } catch (const InputError&) {
    return;
  }
  file_ = Hdf5File::open(path);
  for (const std::string& cell : file_.children("/cells")) {
    for (const std::string& name : file_.children("/cells/" + cell)) {
      const std::string dataset = fmt::format("/cells/{}/{}", cell, name);
      const Record attributes = file_.read_attributes(dataset);
      if (const Value* identity = find(attributes, "identity")) paths_[*identity] = dataset;
    }
  }
}

Vector StoredDraws::read(std::uint64_t identity) const {
  const auto found = paths_.find(identity_text(identity));
  return found == paths_.end() ? Vector() : file_.read_numbers(found->second);
}

Matrix StoredDraws::read(const Series& series) const {
  Matrix rows;
  for (const Series::Output& output : series.outputs) {
    const Vector numbers = read(series.identity_of(output));
    if (numbers.size() == 0) return {};
    if (rows.size() == 0) rows.setZero(numbers.size(), series.task.blocks.outputs);
    if (numbers.size() != rows.rows()) return {};
    rows.col(output.column) = numbers;
  }
  return rows;
}

Summary read_result(const std::filesystem::path& path) { return read_from(path, summary_in); }

std::vector<StoredCell> read_cells(const std::filesystem::path& result_file) {
  return read_from(result_file, cells_in);
}

StoredArray read_dataset(const std::filesystem::path& result_file, Index cell,
                         const std::string& name) {
  return read_from(result_file, [&](const Hdf5File& file) {
    return file.read_array(fmt::format("/cells/{}/{}", cell, name));
  });
}

}  // namespace pwinfer

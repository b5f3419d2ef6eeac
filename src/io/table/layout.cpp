#include "io/table/layout.hpp"

#include <algorithm>
#include <map>

#include "core/require.hpp"
#include "data/cell.hpp"
#include "io/table/records.hpp"

namespace pwinfer {
namespace {

struct Row {
  Index line;
  std::vector<std::string> cells;
  std::vector<ParsedCell> parsed;

  [[nodiscard]] Index width() const { return std::ssize(cells); }
  [[nodiscard]] Index numbers() const {
    return std::ranges::count_if(parsed, &ParsedCell::is_number);
  }
  [[nodiscard]] Index count(Notation notation) const {
    return std::ranges::count(parsed, notation, &ParsedCell::notation);
  }
  [[nodiscard]] Index filled() const { return width() - std::ranges::count(cells, ""); }
};

// The first records under one separator.
struct Sample {
  Sample(const TextFile& file, char mark, Decimal decimal) : separator(mark) {
    bool is_too_wide = false;
    std::size_t bytes = 0;
    const auto wants_more = [&] { return std::ssize(rows) < (bytes < 1 << 20 ? 100 : 10); };
    try {
      for (RecordReader reader(file, mark); wants_more() && reader.next();) {
        if ((is_too_wide = std::ssize(reader.cells()) > limits::dimension)) break;
        for (const std::string_view cell : reader.cells()) bytes += cell.size() + 1;
        Row row{reader.line(), {reader.cells().begin(), reader.cells().end()}, {}};
        strip_comment_mark(row.cells);
        for (const auto& cell : row.cells) row.parsed.push_back(parse_cell(cell, decimal));
        rows.push_back(std::move(row));
      }
    } catch (const InputError& error) {
      // A wrong separator misplaces quotes. If this is the right one, reading reports it again.
      failure = error.what();
    }
    require(!is_too_wide, "{} has more than the limit of {} columns", file.name, limits::dimension);
    std::map<Index, Index> votes;
    for (const Row& row : rows) {
      if (row.numbers() > 0 && ++votes[row.width()] > votes[width]) width = row.width();
    }
    const auto is_as_wide = [&](const Row& row) { return row.width() == rows.back().width(); };
    if (width == 0 && rows.size() > 1 && is_as_wide(rows[rows.size() - 2]) && mark != ' ')
      width_of_words = rows.back().width();
    for (const Row& row : rows) {
      if (row.width() != width || row.numbers() == 0) continue;
      // Though -,3 may be a number, it is far more often a label and a number.
      const auto is_doubtful = [](const std::string& cell) {
        return cell.starts_with("-,") || cell.starts_with("+,");
      };
      score.first +=
          row.numbers() - (width == 1 ? std::ranges::count_if(row.cells, is_doubtful) : 0);
      score.second -= row.count(Notation::word);
    }
  }

  // NumPy writes its header as a comment.
  void strip_comment_mark(std::vector<std::string>& cells) const {
    if (separator == ' ' && cells.size() > 1 && cells[0] == "#" &&
        !parse_cell(cells[1]).is_number()) {
      cells.erase(cells.begin());
    } else if (cells[0].starts_with("# ")) {
      cells[0].erase(0, 2);
    }
  }

  char separator;
  std::vector<Row> rows;
  Index width = 0;                // the commonest among rows with numbers
  Index width_of_words = 0;       // if there are none
  std::pair<Index, Index> score;  // the right separator frees the most numbers and the fewest words
  std::string failure;
};

Sample best_sample(const TextFile& file, Decimal decimal) {
  Sample best(file, '\t', decimal);
  for (const char separator : {';', ',', '|', ' '}) {
    Sample sample(file, separator, decimal);
    if (sample.score > best.score ||
        (sample.score == best.score && std::pair(sample.width_of_words, sample.rows.size()) >
                                           std::pair(best.width_of_words, best.rows.size()))) {
      best = std::move(sample);
    }
  }
  return best;
}

// One column of decimal commas looks like two columns of whole numbers.
void settle_lone_commas(const TextFile& file, Decimal decimal, Sample& sample) {
  if (sample.separator != ',' || sample.width != 2 || decimal == Decimal::point) return;
  Sample whole_lines(file, ';', decimal);
  const auto data = std::ranges::find_if(whole_lines.rows, &Row::numbers);
  if (!whole_lines.failure.empty() || whole_lines.width != 1 ||
      std::any_of(data, whole_lines.rows.end(),
                  [](const Row& row) { return row.count(Notation::word) > 0; })) {
    return;
  }
  if (decimal == Decimal::automatic) {
    const auto first = data - whole_lines.rows.begin();
    if (first == 0 || first > std::ssize(sample.rows) || sample.rows[first - 1].width() != 1)
      return;
    const bool some_lack_one =
        std::any_of(sample.rows.begin() + first, sample.rows.end(),
                    [](const Row& row) { return row.width() == 1 && row.numbers() == 1; });
    require(some_lack_one,
            "{}, line {}: '{}' under one name could be one number or two; give --decimal comma or "
            "--decimal point",
            file.name, data->line, printable(data->cells[0]));
  }
  sample = std::move(whole_lines);
}

// The first row that looks like the rest: numbers and no words where they have numbers.
Index first_data_row(const Sample& sample) {
  std::vector<Index> balance(sample.width);
  for (const Row& row : sample.rows) {
    if (row.width() != sample.width || row.numbers() == 0) continue;
    for (Index j = 0; j < sample.width; ++j) {
      balance[j] += static_cast<Index>(row.parsed[j].is_number()) -
                    static_cast<Index>(row.parsed[j].notation == Notation::word);
    }
  }
  const auto is_data = [&](const Row& row) {
    if (row.width() != sample.width || row.numbers() == 0) return false;
    for (Index j = 0; j < sample.width; ++j) {
      if (balance[j] >= 0 && row.parsed[j].notation == Notation::word) return false;
    }
    return true;
  };
  auto data = std::ranges::find_if(sample.rows, is_data);
  if (data == sample.rows.end()) data = std::ranges::find_if(sample.rows, &Row::numbers);
  return data - sample.rows.begin();
}

// pandas names unnamed columns 0, 1, 2, ...
bool is_numbered_header(const TextFile& file, const Sample& sample, Index at) {
  const Row& row = sample.rows[at];
  const bool indexed = row.cells[0].empty();
  for (Index j = indexed ? 1 : 0, name = 0; j < row.width(); ++j, ++name) {
    if (row.cells[j] != std::to_string(name)) return false;
  }
  if (indexed) return true;
  const auto rest = std::span(sample.rows).subspan(at + 1);
  if (rest.empty()) return false;
  const auto all_rows = [&](auto test) { return std::ranges::all_of(rest, test); };
  if (all_rows([](const Row& other) { return other.count(Notation::whole) == 0; })) return true;
  require(row.width() == 1,
          "{}, line {}: 0, 1, ... could be column names or data; give --header yes or --header no",
          file.name, row.line);
  return false;
}

// The fullest row above the data that fits it, or -1. R leaves out the name of its row names.
Index header_row(const Sample& sample, Index data) {
  Index best = -1;
  const auto merit = [&](Index i) {
    return std::pair(sample.rows[i].count(Notation::word), sample.rows[i].filled());
  };
  for (Index i = 0; i < data; ++i) {
    const Row& row = sample.rows[i];
    const bool fits = row.width() == sample.width ||
                      (row.width() == sample.width - 1 && i + 1 == data && best < 0);
    const bool is_title = sample.width > 1 && row.width() == sample.width && row.filled() == 1 &&
                          !row.cells[0].empty();
    if (!fits || is_title || row.count(Notation::word) == 0) continue;
    // Full rows that follow the header hold units or questions.
    const bool is_adjacent =
        sample.width > 1 && best >= 0 && row.line == sample.rows[best].line + i - best;
    if (best < 0 || merit(i) > merit(best) || (merit(i) == merit(best) && !is_adjacent)) best = i;
  }
  return best;
}

void check_header(const TextFile& file, const Row& header) {
  const auto fraction = std::ranges::find_if(header.parsed, [](ParsedCell cell) {
    return cell.is_number() && cell.notation != Notation::whole;
  });
  const bool mostly_numbers =
      header.numbers() > 0 && header.numbers() >= header.count(Notation::word);
  require(fraction == header.parsed.end() && !mostly_numbers,
          "{}, line {}: numbers among words could be column names or data with a stray word; give "
          "--header yes or --header no",
          file.name, header.line);
}

// Lines above the table are a title, unless they look like a damaged part of it.
void check_title(const TextFile& file, const Sample& sample, const Layout& layout) {
  for (Index i = 0; i < layout.title_records; ++i) {
    const Row& row = sample.rows[i];
    const bool is_data = row.count(Notation::word) == 0 && row.numbers() > 0;
    const bool is_header = !layout.has_header && i + 1 == layout.title_records && row.filled() > 1;
    require(!(is_data && !layout.has_header) && !is_header,
            "{}, line {}: {} cells, but the rows below have {}", file.name, row.line, row.width(),
            sample.width);
  }
}

}  // namespace

Layout detect_layout(const TextFile& file, const TableFormat& format) {
  Sample sample = best_sample(file, format.decimal);
  if (sample.width_of_words > 0 && format.header != Header::no) {
    const auto header = std::ranges::find(sample.rows, sample.width_of_words, &Row::filled);
    if (header != sample.rows.end())
      return {sample.separator, header - sample.rows.begin(), true, header->cells};
  }
  require(sample.width > 0 || sample.failure.empty(), "{}", sample.failure);
  require(sample.width > 0, "{} has no rows of numbers", file.name);
  settle_lone_commas(file, format.decimal, sample);

  const Index data = first_data_row(sample);
  Index header = format.header == Header::no ? -1 : header_row(sample, data);
  if (format.header == Header::automatic && header >= 0) check_header(file, sample.rows[header]);
  if (header < 0 && (format.header == Header::yes || (format.header == Header::automatic &&
                                                      is_numbered_header(file, sample, data)))) {
    header = data;
  }

  Layout layout{sample.separator, header >= 0 ? header : data, header >= 0, {}};
  if (format.header == Header::no) layout.title_records = 0;
  check_title(file, sample, layout);
  if (layout.has_header) {
    layout.names = sample.rows[header].cells;
    if (std::ssize(layout.names) < sample.width) layout.names.insert(layout.names.begin(), "");
  } else {
    for (Index j = 1; j <= sample.width; ++j) layout.names.push_back(std::to_string(j));
  }
  return layout;
}

}  // namespace pwinfer

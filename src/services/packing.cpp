#include "services/packing.hpp"

#include <cstring>
#include <stdexcept>

namespace pwinfer {
namespace {

constexpr std::size_t letters_a_number = 6;  // which a double holds as a whole number
constexpr std::size_t longest_reason = 600;

// Writes or reads each value in turn, so that one list of the fields serves both ways.
class Tape {
 public:
  Tape(Vector& numbers, bool reads) : numbers_(numbers), reads_(reads) {}

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

 private:
  template <class T>
  requires std::is_scalar_v<T>
  void pass(T& value) {
    if (next_ == numbers_.size()) throw std::length_error("a comparison outgrew its record");
    double& number = numbers_[next_++];
    using Plain = std::conditional_t<std::is_enum_v<T>, int, T>;
    if (reads_) value = static_cast<T>(static_cast<Plain>(number));
    number = static_cast<double>(static_cast<Plain>(value));
  }

  template <class T>
  void pass(std::optional<T>& value) {
    bool is_there = value.has_value();
    pass(is_there);
    if (is_there) pass(value ? *value : value.emplace());
  }

  template <class T>
  void pass(std::array<T, 2>& values) {
    (*this)(values[0], values[1]);
  }

  void pass(std::string& text) {
    text.resize(passed(text.size()));
    for (std::size_t first = 0; first < text.size(); first += letters_a_number) {
      const std::size_t count = std::min(letters_a_number, text.size() - first);
      std::uint64_t letters = 0;
      std::memcpy(&letters, &text[first], count);
      pass(letters);
      std::memcpy(&text[first], &letters, count);
    }
  }

  template <class Numbers>
  void pass(Eigen::PlainObjectBase<Numbers>& values) {
    const Index rows = passed(values.rows());
    values.resize(rows, passed(values.cols()));
    for (double& value : values.reshaped()) pass(value);
  }

  void pass(std::vector<ColumnTest>& tests) {
    tests.resize(passed(tests.size()));
    for (ColumnTest& test : tests) {
      (*this)(test.column, test.coordinate, test.p_value, test.q_value, test.difference, test.level,
              test.larger_in, test.distance, test.interval, test.verdict);
    }
  }

  void pass(Interval& ends) { (*this)(ends.lower, ends.upper); }
  void pass(Blur& blur) { (*this)(blur.self_values, blur.median_cost); }
  void pass(TestResult& test) {
    (*this)(test.statistic, test.p_value, test.smallest_p_value, test.is_exhaustive);
  }
  void pass(Estimate& own) {
    (*this)(own.value, own.standard_error, own.n_projections, own.exact, own.frame, own.starts,
            own.agreeing_starts);
  }
  void pass(DesignSummary& own) {
    (*this)(own.kind, own.column, own.own_units, own.crossing_units, own.unmatched_rows,
            own.block_length, own.strata_column, own.strata, own.dropped_strata, own.dropped_rows,
            own.has_survey_weights);
  }
  void pass(Outcome& outcome) {
    pass(outcome.reason);
    if (!outcome.is_made()) return;
    Comparison& own = outcome.result;
    (*this)(outcome.draws, own.data.moved, own.sizes.n, own.sizes.m, own.design, own.estimate,
            own.p_value, own.test, own.interval, own.noise, own.lower_end_is_sliced, own.blur,
            own.column_tests, own.verdict, own.evidence, own.direction, own.frame,
            own.frame_joins_means);
  }

  template <class T>
  T passed(T value) {
    pass(value);
    return value;
  }

  Vector& numbers_;
  bool reads_;
  Index next_ = 0;
};

}  // namespace

Index packed_size(const DataSet& data, const CompareOptions& options) {
  // The fixed fields take no more room than a reason.
  constexpr std::size_t fields_a_column = 16;
  const DataSet& wide = data.tested ? *data.tested : data;
  std::size_t letters = longest_reason + letters_a_number;
  for (const Column& column : data.groups[0].labels.columns) letters += 2 * column.name.size();
  for (const std::string& name : wide.columns) letters += name.size();
  for (const Mark& mark : wide.marks) letters += mark.level.size();
  return static_cast<Index>(letters / letters_a_number + fields_a_column * wide.columns.size()) +
         (1 + 2 * options.distance.k) * std::ssize(data.columns);
}

Vector pack(Outcome outcome, Index size) {
  if (outcome.reason.size() > longest_reason)
    outcome.reason.resize(std::max<std::size_t>(outcome.reason.rfind(' ', longest_reason) + 1, 2) -
                          1);
  Vector numbers = Vector::Zero(size);
  Tape(numbers, false)(outcome);
  return numbers;
}

Outcome unpack(Vector numbers) {
  Outcome outcome;
  Tape(numbers, true)(outcome);
  return outcome;
}

}  // namespace pwinfer

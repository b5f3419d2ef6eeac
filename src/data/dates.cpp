#include "data/dates.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

namespace pwinfer {
namespace {

// POSIX reads two-digit years from here on as those of the last century.
constexpr int pivot_year = 69;

// So many words that are no date, and more than the dates, end the attempt.
constexpr int patience = 3;

std::string_view take_while(std::string_view& text, int (*test)(int)) {
  const auto* end = std::ranges::find_if(text, [&](unsigned char c) { return test(c) == 0; });
  const std::string_view run(text.begin(), end);
  text.remove_prefix(run.size());
  return run;
}

int number_in(std::string_view digits) {
  int number = -1;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

int month_named(std::string_view name) {
  constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
  const auto* found = std::ranges::find_if(names, [&](std::string_view whole) {
    return name.size() >= 3 && std::ranges::equal(name, whole.substr(0, name.size()), {},
                                                  [](unsigned char c) { return std::tolower(c); });
  });
  return found == names.end() ? -1 : static_cast<int>(found - names.begin()) + 1;
}

// Such as 1:30, 1:30:05.5 or -01:00, in hours. NaN if it is no such thing.
double take_clock(std::string_view& text) {
  double hours = 0;
  for (double unit = 1; unit > 1e-4; unit /= 60) {
    double part = NAN;
    text.remove_prefix(
        std::from_chars(text.begin(), text.end(), part, std::chars_format::fixed).ptr -
        text.begin());
    hours += unit * (std::abs(part) <= 60 ? part : NAN);
    if (!text.starts_with(':')) break;
    text.remove_prefix(1);
  }
  return hours;
}

// What follows a date, in hours of UTC.
double hours_in(std::string_view text) {
  if (text.empty()) return 0;
  if ((text[0] != ' ' && text[0] != 'T') || text.find(':') == std::string_view::npos) return NAN;
  text.remove_prefix(1);
  double hours = take_clock(text);
  take_while(text, isspace);
  const std::string_view mark = take_while(text, isalpha);
  if (mark == "PM" || mark == "pm" || mark == "AM" || mark == "am")
    hours = std::fmod(hours, 12) + (std::tolower(mark[0]) == 'p' ? 12 : 0);
  if (text.size() == 6 && text[3] == ':')
    hours -= (text[0] == '-' ? -1 : 1) *
             (number_in(text.substr(1, 2)) + number_in(text.substr(4)) / 60.0);
  return hours;
}

// Its days if the day comes before the month, and if the month comes first.
std::array<double, 2> readings_of(std::string_view text) {
  std::array fields{-1, -1, 1};
  std::array<std::size_t, 3> digits{};
  int named = -1;
  int count = 0;
  for (; count < 3 && !text.empty(); ++count) {
    if (count > 0 && text.find_first_of("-/., ") != 0) return {NAN, NAN};
    if (count > 0) text.remove_prefix(text.starts_with(", ") ? 2 : 1);
    const std::string_view number = take_while(text, isdigit);
    digits[count] = number.size();
    if (number.empty()) named = count;
    fields[count] = number.empty() ? month_named(take_while(text, isalpha)) : number_in(number);
    if (fields[count] < 0) return {NAN, NAN};
  }
  const double hours = hours_in(text);
  const auto days_of = [&](int year, int month, int day) {
    const auto date = std::chrono::year(year) / std::min(month, 13) / std::min(day, 32);
    return date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
                           hours / 24
                     : NAN;
  };
  const auto either_way = [](double days) { return std::array{days, days}; };
  if (digits[0] == 4 && (count == 3 || digits[1] == 2 || named == 1))
    return either_way(days_of(fields[0], fields[1], fields[2]));
  if (count == 2 && digits[1] == 4) return either_way(days_of(fields[1], fields[0], 1));
  if (count < 3 || (digits[2] != 2 && digits[2] != 4)) return {NAN, NAN};
  const int year = fields[2] + (digits[2] == 4 ? 0 : fields[2] < pivot_year ? 2000 : 1900);
  const std::array both{days_of(year, fields[1], fields[0]), days_of(year, fields[0], fields[1])};
  return named < 0 ? both : either_way(both[named == 0 ? 1 : 0]);
}

}  // namespace

std::optional<Dates> parse_dates(const std::vector<std::string>& texts,
                                 const std::vector<char>& is_word) {
  std::array<std::vector<double>, 2> days;
  std::array<int, 2> found{};
  int others = 0;
  bool differ = false;
  for (std::size_t k = 0; k < texts.size(); ++k) {
    const auto readings = is_word[k] != 0 ? readings_of(texts[k]) : std::array<double, 2>{NAN, NAN};
    for (const int way : {0, 1}) {
      days[way].push_back(readings[way]);
      found[way] += static_cast<int>(!std::isnan(readings[way]));
    }
    differ = differ || std::abs(readings[0] - readings[1]) > 0;
    others += static_cast<int>(is_word[k] != 0 && std::isnan(std::fmax(readings[0], readings[1])));
    if (others > std::max({found[0], found[1], patience})) return {};
  }
  if (std::max(found[0], found[1]) <= others) return {};
  return Dates{std::move(days[found[1] > found[0] ? 1 : 0]), differ && found[0] == found[1]};
}

}  // namespace pwinfer

#include "data/cell.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

namespace pwinfer {
namespace {

constexpr ParsedCell word{Notation::word, NAN};
constexpr ParsedCell missing{Notation::missing, NAN};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// NaN if it is no number. One out of range becomes infinity or zero.
double plain_number(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto read = fast_float::from_chars(text.data(), end, value);
  return read.ec != std::errc::invalid_argument && read.ptr == end ? value : NAN;
}

// Whether the digits are in groups of three, as in 12,345,678.
bool is_grouped(std::string_view text, char mark) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) return false;
  }
  return true;
}

double number_with(std::string text, char decimal_mark, char group_mark) {
  if (text.find(group_mark) != std::string::npos) {
    const std::size_t end = std::min(text.find(decimal_mark), text.size());
    if (text.rfind(group_mark) > end || !is_grouped({text.data(), end}, group_mark)) return NAN;
    std::erase(text, group_mark);
  }
  std::ranges::replace(text, decimal_mark, '.');
  return plain_number(text);
}

bool means_missing(std::string_view text) {
  constexpr std::array marks{"",     "na",   "nan", "-nan", "n/a", "#n/a",
                             "<na>", "null", "\\n", ".",    "?",   "-"};
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return text.size() <= 4 && std::ranges::any_of(marks, [&](std::string_view mark) {
           return std::ranges::equal(text, mark, {}, lower);
         });
}

// Takes out the spaces of any width that group thousands, as in 12 345,6.
std::string without_group_spaces(std::string text) {
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF"}) {
    boost::replace_all(text, space, " ");
  }
  if (is_grouped(std::string_view(text).substr(0, text.find_first_of(".,")), ' ') &&
      text.rfind(' ') < text.find_first_of(".,"))
    std::erase(text, ' ');
  return text;
}

ParsedCell parse_unusual(std::string_view cell, Decimal decimal) {
  if (means_missing(cell)) return missing;
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  std::string text(cell);
  if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  text = without_group_spaces(std::move(text));
  const double as_point = decimal == Decimal::comma ? NAN : number_with(text, '.', ',');
  const double as_comma = decimal == Decimal::point ? NAN : number_with(text, ',', '.');
  const bool has_point = text.find('.') != std::string::npos;
  if (std::isnan(as_point) && std::isnan(as_comma)) return word;
  if (!has_point && text.find(',') == std::string::npos) {
    return {Notation::whole, std::fmax(as_point, as_comma)};
  }
  if (std::isnan(as_comma)) return {Notation::point, as_point};
  if (std::isnan(as_point)) return {Notation::comma, as_comma};
  return has_point ? ParsedCell{Notation::maybe_point, as_point}
                   : ParsedCell{Notation::maybe_comma, as_comma};
}

// Such as -$1.50, 1,50 € or 12%.
ParsedCell parse_signed(std::string_view cell, Decimal decimal) {
  const auto is_letter = [](char c) {
    return (c | ' ') >= 'a' && (c | ' ') <= 'z' && (c | ' ') != 'e';
  };
  if (std::ranges::any_of(cell, is_letter)) return means_missing(cell) ? missing : word;
  const std::size_t start = cell.starts_with('-') ? 1 : 0;
  for (const std::string_view sign : {"$", "%", "€", "£", "¥", "₹"}) {
    const bool leads = cell.substr(start).starts_with(sign);
    if (!leads && !cell.ends_with(sign)) continue;
    std::string text(cell);
    text.erase(leads ? start : text.size() - sign.size(), sign.size());
    boost::replace_all(text, "\xC2\xA0", " ");
    boost::trim(text);
    ParsedCell number = parse_unusual(text, decimal);
    number.sign = sign;
    return number.is_number() ? number : word;
  }
  return parse_unusual(cell, decimal);
}

}  // namespace

bool is_remark(std::string_view text) {
  return text.find_first_of(" :") != std::string_view::npos || text.starts_with('*') ||
         text.starts_with('#');
}

ParsedCell parse_cell(std::string_view text, Decimal decimal) {
  const double value = decimal == Decimal::comma ? NAN : plain_number(text);
  if (std::isnan(value)) return parse_signed(text, decimal);
  if (std::ranges::find(text, '.') == text.end()) return {Notation::whole, value};
  const bool doubtful = decimal == Decimal::automatic && text.size() <= 8 && is_grouped(text, '.');
  return {doubtful ? Notation::maybe_point : Notation::point, value};
}

}  // namespace pwinfer

#include "io/text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/memory.hpp"
#include "core/require.hpp"

namespace pwinfer {
namespace {

constexpr std::uintmax_t max_file_bytes = std::uintmax_t{16} << 30U;

std::string read_bytes(std::FILE* file, const std::string& name, std::uintmax_t expected) {
  const auto check_size = [&](std::uintmax_t size) {
    require(size <= max_file_bytes, "{} is larger than the limit of 16 GiB", name);
  };
  check_size(expected);
  require_memory(static_cast<double>(expected), name, "use a sample of its rows");
  std::string text;
  text.reserve(expected);
  prepare_pages(text.data(), expected);
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file)) {
    require(std::string_view(chunk.data(), size).find('\0') == std::string_view::npos,
            "{} is not UTF-8 text: save it as CSV in UTF-8", name);
    check_size(text.size());
    text.append(chunk.data(), size);
  }
  require(std::ferror(file) == 0, "cannot read {}: {}", name,
          std::generic_category().message(errno));
  return text;
}

std::string read_path(const std::string& path, const std::string& name) {
  if (path == "-") return read_bytes(stdin, name, 0);
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  require(file != nullptr, "cannot open {}: {}", name, std::generic_category().message(errno));
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  return read_bytes(file.get(), name, no_size ? 0 : size);
}

}  // namespace

TextFile read_text(const std::string& path, const Ranks& ranks) {
  TextFile file{path == "-" ? "standard input" : path, {}};
  ranks.on_root([&] { file.text = read_path(path, file.name); });
  file.text = ranks.broadcast(std::move(file.text));
  if (file.text.starts_with("\xEF\xBB\xBF")) file.text.erase(0, 3);
  return file;
}

}  // namespace pwinfer

#include "io/text.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/memory.hpp"
#include "core/require.hpp"

namespace pwinfer {
namespace {

constexpr std::uintmax_t max_file_bytes = std::uintmax_t{16} << 30U;

void make_room(std::string& text, std::uintmax_t size, const std::string& name) {
  require(size <= max_file_bytes, "{} is larger than the limit of 16 GiB", name);
  if (size <= text.capacity()) return;
  size = std::max(size, 2 * text.size());
  require_memory(static_cast<double>(size + text.size()), name, "use a sample of its rows");
  text.reserve(size);
  prepare_pages(text.data(), size);
}

// zlib passes on a file that is not compressed.
std::string read_bytes(const std::string& path, const std::string& name) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  require(file != nullptr, "cannot open {}: {}", name, std::generic_category().message(errno));
  std::string text;
  std::error_code no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, no_size); !no_size)
    make_room(text, size, name);
  std::array<char, 1 << 16> chunk{};
  for (int size = 0; (size = gzread(file.get(), chunk.data(), chunk.size())) > 0;) {
    make_room(text, text.size() + size, name);
    text.append(chunk.data(), size);
    // A device of zeros would never end. Even in UTF-32 no text has this many in a row.
    if (text.ends_with(std::string(64, '\0'))) break;
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  require(status == Z_OK, "cannot read {}: {}", name,
          status == Z_ERRNO ? std::generic_category().message(errno)
                            : "its compressed data are damaged or cut short");
  return text;
}

void refuse_other_formats(const TextFile& file) {
  for (const auto& [start, format, reader] :
       {std::array<std::string_view, 3>{"PAR1\x15", "Parquet", "read_parquet"},
        {"PK\x03\x04", "Excel or zip", "read_excel"},
        {"\xD0\xCF\x11\xE0", "Excel", "read_excel"}}) {
    require(!file.text.starts_with(start),
            "{} is in the {} format; save it as CSV, or in Python call "
            "pwinfer.compare(pandas.{}(path), by=\"COLUMN\")",
            file.name, format, reader);
  }
  require(!file.text.starts_with("\x89HDF"), "{0} is an HDF5 file; name a dataset, as in {0}:/data",
          file.name);
}

void decode(TextFile& file, const std::string& encoding) {
  auto* const opened = iconv_open("UTF-8", encoding.c_str());
  require(reinterpret_cast<std::intptr_t>(opened) != -1,
          "--encoding {} is unknown; `iconv -l` lists the names", printable(encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  char* from = file.text.data();
  std::array<char, 1 << 16> chunk{};
  for (std::size_t left = file.text.size(); left > 0;) {
    char* to = chunk.data();
    std::size_t room = chunk.size();
    const bool is_valid =
        iconv(opened, &from, &left, &to, &room) != static_cast<std::size_t>(-1) || errno == E2BIG;
    make_room(text, text.size() + chunk.size() - room, file.name);
    text.append(chunk.data(), to);
    if (!is_valid)
      refuse("{}, line {}: the text is not in --encoding {}", file.name,
             1 + std::ranges::count(text, '\n'), printable(encoding));
  }
  file.text = std::move(text);
}

}  // namespace

TextFile read_text(const std::string& path, const Ranks& ranks, const std::string& encoding) {
  TextFile file{path == "-" ? "standard input" : path, {}};
  ranks.on_root([&] {
    file.text = read_bytes(path, file.name);
    refuse_other_formats(file);
    if (!encoding.empty()) decode(file, encoding);
    require(file.text.find('\0') == std::string::npos,
            "{} is not UTF-8 text; if it is a table, give its --encoding, such as utf-16",
            file.name);
  });
  file.text = ranks.broadcast(std::move(file.text));
  if (file.text.starts_with("\xEF\xBB\xBF")) file.text.erase(0, 3);
  return file;
}

}  // namespace pwinfer

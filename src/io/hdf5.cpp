#include "io/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <functional>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "core/memory.hpp"

namespace pwinfer {
namespace {

// Most builds of HDF5 are not thread-safe, even on different files. Every use holds this.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_library() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

// The innermost entry of HDF5's error stack names the cause.
[[noreturn]] void throw_hdf5_error() {
  std::string cause = "HDF5 failed";
  const auto take = [](unsigned depth, const H5E_error2_t* error, void* out) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(out) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take, &cause);
  constexpr std::string_view quote = "error message = '";
  if (const std::size_t at = cause.find(quote); at != std::string::npos) {
    cause.erase(0, at + quote.size());
    cause.resize(std::min(cause.find('\''), cause.size()));
  }
  throw std::runtime_error(cause);
}

template <class Status>
Status check(Status status) {
  if (status < 0) throw_hdf5_error();
  return status;
}

class Id {
 public:
  Id(hid_t id) : id_(check(id)) {}  // NOLINT(google-explicit-constructor)
  Id(Id&& other) noexcept : id_(other.release()) {}
  Id& operator=(Id&&) = delete;
  ~Id() {
    const auto lock = lock_library();
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_;
};

// Locks fail on Lustre and NFS, and a file has one writer until it is renamed into place.
Id access_properties() {
  H5dont_atexit();  // its clean-up crashes on a file that a full disk kept from closing
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Id properties = H5Pcreate(H5P_FILE_ACCESS);
  check(H5Pset_file_locking(properties, false, true));
  return properties;
}

Id type_of(const Value& value) {
  if (std::holds_alternative<Index>(value)) return H5Tcopy(H5T_NATIVE_INT64);
  if (std::holds_alternative<double>(value)) return H5Tcopy(H5T_NATIVE_DOUBLE);
  Id text = H5Tcopy(H5T_C_S1);
  check(H5Tset_size(text, H5T_VARIABLE));
  check(H5Tset_cset(text, H5T_CSET_UTF8));
  return text;
}

// Each kind of value takes one word in HDF5's memory layout.
union Word {
  Index whole;
  double real;
  const char* text;
};

Word word_of(const Value& value) {
  if (const auto* whole = std::get_if<Index>(&value)) return {.whole = *whole};
  if (const auto* real = std::get_if<double>(&value)) return {.real = *real};
  return {.text = std::get<std::string>(value).c_str()};
}

bool is_value(const Id& type) {
  const H5T_class_t kind = H5Tget_class(type);
  return kind == H5T_INTEGER || kind == H5T_FLOAT || H5Tis_variable_str(type) > 0;
}

std::vector<Value> read_values(const Id& stored_type, const Id& space,
                               const std::function<herr_t(hid_t, void*)>& read) {
  const H5T_class_t kind = H5Tget_class(stored_type);
  const Value sample = kind == H5T_INTEGER ? Value(Index{})
                       : kind == H5T_FLOAT ? Value(0.0)
                                           : Value("");
  std::vector<Word> words(check(H5Sget_simple_extent_npoints(space)));
  check(read(type_of(sample), words.data()));
  std::vector<Value> values;
  for (const Word& word : words) {
    if (kind == H5T_INTEGER) {
      values.emplace_back(word.whole);
    } else if (kind == H5T_FLOAT) {
      values.emplace_back(word.real);
    } else {
      values.emplace_back(word.text == nullptr ? "" : word.text);
      H5free_memory(const_cast<char*>(word.text));
    }
  }
  return values;
}

template <class Info>
herr_t collect_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

void write_dataset(hid_t file, const std::string& path, hid_t type,
                   const std::vector<hsize_t>& shape, const void* data) {
  const Id space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
  Id dataset = H5Dcreate2(file, path.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  check(H5Dclose(dataset.release()));
}

}  // namespace

class Hdf5File::Handle : public Id {
  using Id::Id;
};

Hdf5File Hdf5File::open(const std::filesystem::path& path) {
  const auto lock = lock_library();
  const Id access = access_properties();
  // A process cannot open a file with two locking settings, unless through two drivers, and h5py
  // may have it open through the usual one. That one is better at saying why a file will not open.
  const Id apart = H5Pcopy(access);
  check(H5Pset_fapl_stdio(apart));
  hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, apart);
  if (file < 0) file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  return Hdf5File(std::make_shared<Handle>(file));
}

Hdf5File Hdf5File::create(const std::filesystem::path& path) {
  const auto lock = lock_library();
  const Id access = access_properties();
  return Hdf5File(
      std::make_shared<Handle>(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)));
}

void Hdf5File::close() {
  const auto lock = lock_library();
  check(H5Fclose(file_->release()));
}

void Hdf5File::add_group(const std::string& path) {
  const auto lock = lock_library();
  const Id properties = H5Pcreate(H5P_GROUP_CREATE);
  check(H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  const Id group = H5Gcreate2(*file_, path.c_str(), H5P_DEFAULT, properties, H5P_DEFAULT);
}

void Hdf5File::add_link(const std::string& path, const std::string& target) {
  const auto lock = lock_library();
  check(H5Lcreate_hard(*file_, target.c_str(), *file_, path.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5File::write_attributes(const std::string& object, const Record& attributes) {
  const auto lock = lock_library();
  const Id parent = H5Oopen(*file_, object.c_str(), H5P_DEFAULT);
  const Id scalar = H5Screate(H5S_SCALAR);
  for (const auto& [name, value] : attributes) {
    const Id type = type_of(value);
    const Id attribute = H5Acreate2(parent, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT);
    const Word word = word_of(value);
    check(H5Awrite(attribute, type, &word));
  }
}

void Hdf5File::write_numbers(const std::string& path, const Matrix& numbers, bool is_matrix) {
  const auto lock = lock_library();
  const auto rows = static_cast<hsize_t>(numbers.rows());
  if (!is_matrix) return write_dataset(*file_, path, H5T_NATIVE_DOUBLE, {rows}, numbers.data());
  const Matrix row_major = numbers.transpose();
  write_dataset(*file_, path, H5T_NATIVE_DOUBLE, {rows, static_cast<hsize_t>(numbers.cols())},
                row_major.data());
}

void Hdf5File::write_column(const std::string& path, const std::vector<Value>& values) {
  const auto lock = lock_library();
  std::vector<Word> words(values.size());
  std::ranges::transform(values, words.begin(), word_of);
  write_dataset(*file_, path, type_of(values.at(0)), {words.size()}, words.data());
}

Vector Hdf5File::read_numbers(const std::string& path) const {
  const auto lock = lock_library();
  const Id dataset = H5Dopen2(*file_, path.c_str(), H5P_DEFAULT);
  Vector numbers(check(H5Sget_simple_extent_npoints(Id(H5Dget_space(dataset)))));
  check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()));
  return numbers;
}

StoredArray Hdf5File::read_array(const std::string& path) const {
  const auto lock = lock_library();
  const Id dataset = H5Dopen2(*file_, path.c_str(), H5P_DEFAULT);
  if (H5Tget_class(Id(H5Dget_type(dataset))) == H5T_STRING) {
    std::vector<std::string> texts;
    for (const Value& text : read_column(path)) texts.push_back(std::get<std::string>(text));
    return texts;
  }
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  const int dimensions =
      check(H5Sget_simple_extent_dims(Id(H5Dget_space(dataset)), shape.data(), nullptr));
  if (dimensions > 2) throw std::runtime_error(path + " has more than two dimensions");
  require_memory(
      16 * static_cast<double>(shape[0]) * static_cast<double>(std::max<hsize_t>(shape[1], 1)),
      path, "use a part of it");
  if (dimensions < 2) return read_numbers(path);
  return Matrix(read_numbers(path).reshaped<Eigen::RowMajor>(shape[0], shape[1]));
}

std::vector<std::string> Hdf5File::children(const std::string& group) const {
  const auto lock = lock_library();
  std::vector<std::string> names;
  check(H5Literate_by_name(*file_, group.c_str(), H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr,
                           collect_name<H5L_info_t>, &names, H5P_DEFAULT));
  return names;
}

Record Hdf5File::read_attributes(const std::string& object) const {
  const auto lock = lock_library();
  const Id parent = H5Oopen(*file_, object.c_str(), H5P_DEFAULT);
  std::vector<std::string> names;
  check(H5Aiterate2(parent, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names));
  Record attributes;
  for (const std::string& name : names) {
    const Id attribute = H5Aopen(parent, name.c_str(), H5P_DEFAULT);
    if (!is_value(H5Aget_type(attribute))) continue;  // added by another program
    const auto values =
        read_values(H5Aget_type(attribute), H5Aget_space(attribute),
                    [&](hid_t type, void* out) { return H5Aread(attribute, type, out); });
    if (values.size() == 1) attributes.emplace_back(name, values[0]);
  }
  return attributes;
}

std::vector<Value> Hdf5File::read_column(const std::string& path) const {
  const auto lock = lock_library();
  const Id dataset = H5Dopen2(*file_, path.c_str(), H5P_DEFAULT);
  return read_values(H5Dget_type(dataset), H5Dget_space(dataset), [&](hid_t type, void* out) {
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
  });
}

std::string hdf5_version() {
  return fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
}

}  // namespace pwinfer

#pragma once

#include <filesystem>
#include <memory>

#include "pwinfer/result.hpp"

namespace pwinfer {

/// An HDF5 file, with objects named by their paths in it. Threads take turns in the library.
/// Failures throw std::runtime_error.
class Hdf5File {
 public:
  Hdf5File() = default;
  static Hdf5File open(const std::filesystem::path& path);
  static Hdf5File create(const std::filesystem::path& path);

  /// Closes the file, and reports what a destructor could not.
  void close();

  void add_group(const std::string& path);
  void add_link(const std::string& path, const std::string& target);
  void write_attributes(const std::string& object, const Record& attributes);
  /// A vector has one dimension in the file, and a matrix two.
  void write_numbers(const std::string& path, const Matrix& numbers, bool is_matrix);
  void write_column(const std::string& path, const std::vector<Value>& values);

  [[nodiscard]] Vector read_numbers(const std::string& path) const;
  [[nodiscard]] StoredArray read_array(const std::string& path) const;
  /// The names in a group, in the order that they were added.
  [[nodiscard]] std::vector<std::string> children(const std::string& group) const;
  [[nodiscard]] Record read_attributes(const std::string& object) const;
  [[nodiscard]] std::vector<Value> read_column(const std::string& path) const;

 private:
  class Handle;
  explicit Hdf5File(std::shared_ptr<Handle> file) : file_(std::move(file)) {}

  std::shared_ptr<Handle> file_;
};

/// The version of the HDF5 library.
std::string hdf5_version();

}  // namespace pwinfer

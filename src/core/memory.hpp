#pragma once

#include <filesystem>
#include <string_view>

#include "pwinfer/error.hpp"
#include "pwinfer/types.hpp"

namespace pwinfer {

/// A refusal that depends on the machine and the layout, and not on the input alone.
struct OutOfRoom : InputError {
  using InputError::InputError;
};

/// Throws an InputError that gives the size and the `advice`, unless `bytes` fit this process's
/// share of the memory.
void require_memory(double bytes, std::string_view what, std::string_view advice);

/// Throws an InputError if that many bytes, on top of those in use, would fill the share. This
/// catches what no estimate foresaw, before the kernel does.
void require_headroom(double bytes);

/// Says how many ranks, with this one, share the machine's memory and the cgroup's.
void share_memory(Index ranks);

/// The least limit of this process's cgroup and its ancestors, or infinity. `root` stands for /.
double cgroup_limit(const std::filesystem::path& root = "/");

/// Checks the headroom for a large, untouched allocation, and asks for huge pages under it. Its
/// first touch is then far cheaper.
void prepare_pages(void* data, std::size_t bytes);

/// An uninitialised matrix on such pages.
Matrix large_matrix(Index rows, Index columns);

/// The memory that this process holds now.
double resident_bytes();

}  // namespace pwinfer

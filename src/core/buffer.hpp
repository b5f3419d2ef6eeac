#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>
#include <vector>

#include "core/memory.hpp"

namespace pwinfer {

/// Doubles that start on a cache line, so that no SIMD load straddles two.
using Buffer = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

/// The same without the zeros, for results that fill it.
using RawBuffer = std::vector<double, boost::noinit_adaptor<Buffer::allocator_type>>;

/// The start of `buffer`, after making room for `size` numbers.
template <class Number, class Allocator>
Number* room_for(std::vector<Number, Allocator>& buffer, std::ptrdiff_t size) {
  if (std::ssize(buffer) < size) {
    buffer.reserve(size);
    prepare_pages(buffer.data(), sizeof(Number) * size);
    buffer.resize(size);
  }
  return buffer.data();
}

/// Frees a thread's own buffer if it is large, so that memory does not grow with the threads.
template <class Number, class Allocator>
void release_if_large(std::vector<Number, Allocator>& buffer) {
  constexpr std::size_t most_bytes = 4 << 20;
  if (buffer.capacity() * sizeof(Number) > most_bytes) buffer = std::vector<Number, Allocator>();
}

}  // namespace pwinfer

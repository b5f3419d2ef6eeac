#pragma once

#include <array>
#include <functional>
#include <string>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// The processes that share a computation. This base class is a single process.
/// Every rank must make the same calls in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }

  /// Runs `work`. If it throws on any rank, it throws on all.
  virtual void together(const std::function<void()>& work) const { work(); }

  /// The matrices of all ranks, which have one shape, side by side in rank order.
  [[nodiscard]] virtual Matrix gather(Matrix mine) const { return mine; }

  /// Rank 0's text.
  [[nodiscard]] virtual std::string broadcast(std::string text) const { return text; }

  using Message = std::array<Index, 6>;
  using Service = std::function<Message(const Message&)>;

  /// Runs `work` on every rank, with a way to ask rank 0's `service`, which answers from another
  /// thread while that rank works too. If `work` throws on any rank, this throws on all.
  virtual void serve(const Service& service,
                     const std::function<void(const Service& ask)>& work) const {
    work(service);
  }

  /// Runs `work` on rank 0. If it throws there, it throws on all.
  void on_root(const std::function<void()>& work) const;

  /// Tells the memory guard how many ranks share this one's node.
  void share_node() const;

  static const Ranks& single();
};

/// Where a computation runs, and who hears of its progress. Neither changes the result.
struct Execution {
  const Ranks* ranks = &Ranks::single();

  /// Called on the calling thread with the fraction done, many times a second during long work.
  /// The fraction is 0 until the work's length is known. It may throw to stop the work.
  std::function<void(double)> progress = [](double /*fraction*/) {};

  /// Told what the work turns to, such as "resampling". The fraction then starts again from 0.
  std::function<void(const std::string&)> step = [](const std::string& /*name*/) {};

  /// The execution of a step that takes this one's progress from `from` to `to`.
  [[nodiscard]] Execution part(double from, double to) const;
};

/// Sets the number of OpenMP threads for later calls from this thread.
void set_threads(Index count);
int threads();
/// The cores that this process may use.
int cores();

/// Uses no SIMD instruction set above the named one, such as "AVX2". Call it while no work runs.
void limit_instruction_set(const std::string& name);

}  // namespace pwinfer

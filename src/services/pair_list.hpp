#pragma once

#include "core/job.hpp"
#include "pwinfer/request.hpp"
#include "services/packing.hpp"

namespace pwinfer {

/// The comparisons of one command: pairs of groups, in all the rows or in each subset.
/// The data and the request must outlive it.
class PairList {
 public:
  PairList(const DataSet& whole, const Request& asked);

  struct Pair {
    std::size_t subset;
    std::array<std::size_t, 2> groups;
  };

  [[nodiscard]] DataSet data_of(const Pair& pair) const {
    return subsets[pair.subset].data->pair(pair.groups[0], pair.groups[1]);
  }

  /// Each replication is a pair's packed outcome. Its identity names the data and the options.
  [[nodiscard]] Task task() const;

  /// Throws the InputError for when no comparison can be made, with the first one's reason.
  [[noreturn]] void refuse_all(const std::string& label, const std::string& reason) const;

  const DataSet& data;
  const Request& request;
  std::vector<Subset> subsets;  ///< without --each, one with all the rows
  std::vector<Pair> pairs;      ///< subset after subset

 private:
  [[nodiscard]] Outcome compare(const Pair& pair) const;
};

/// The place of the request's reference group, in any letter case if none is spelled so.
/// Throws an InputError if there is no such group.
std::optional<std::size_t> reference_of(const DataSet& data, const Request& request);

}  // namespace pwinfer

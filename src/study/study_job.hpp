#pragma once

#include "study/plan.hpp"

namespace pwinfer {

/// A study as a job, with a task for each distinct series. The study must outlive it.
class StudyJob {
 public:
  explicit StudyJob(const Study& study);
  StudyJob(const StudyJob&) = delete;
  StudyJob& operator=(const StudyJob&) = delete;

  /// The setting for that cell: the last one if it serves, or else a new one in its place.
  Setting& setting_for(const Cell& cell);

  Job tasks;
  std::vector<Series> series;  ///< of each task, with the outputs of all the cells that share it

 private:
  const Study& study_;
  std::optional<Setting> setting_;
};

}  // namespace pwinfer

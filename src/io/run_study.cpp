#include "core/require.hpp"
#include "io/result_file.hpp"
#include "io/study_file.hpp"
#include "pwinfer/study.hpp"
#include "study/runner.hpp"

namespace pwinfer {
namespace {

// The summary of the result at `path`, which must be this study's.
Summary finished_result(const std::filesystem::path& path, const Value& fingerprint) {
  Summary summary;
  try {
    summary = read_summary(path);
  } catch (const InputError&) {
    refuse("{} exists and is not a result; --force replaces it", path.string());
  }
  const Value* stored = find(summary.attributes, "fingerprint");
  require(stored != nullptr && *stored == fingerprint,
          "{} holds the result of a different study or data; --force replaces it", path.string());
  return summary;
}

}  // namespace

RunResult run_study(const std::filesystem::path& study_file, const RunOptions& options,
                    const Execution& execution) {
  const Ranks& ranks = *execution.ranks;
  const Study study = parse_study(read_text(study_file, ranks), ranks);
  const Value fingerprint = fmt::format("{:016x}", study.fingerprint);
  RunResult result{options.output};
  if (result.output.empty()) result.output = study_file.filename().replace_extension(".h5");

  std::optional<ResultWriter> writer;
  ranks.on_root([&] {
    if (!options.force && exists(result.output)) {
      result.summary = finished_result(result.output, fingerprint);
    } else {
      writer.emplace(result.output);
    }
  });
  result.computed = ranks.broadcast(writer ? "compute" : "") == "compute";
  if (!result.computed) return result;

  run_cells(study, execution, [&](const CellResult& cell) { writer->add(cell); });
  ranks.on_root([&] {
    result.summary = writer->finish({{"kind", name_of(study.kind)},
                                     {"seed", std::to_string(study.seed)},
                                     {"study", study.resolved},
                                     {"fingerprint", fingerprint}},
                                    ranks);
  });
  return result;
}

}  // namespace pwinfer

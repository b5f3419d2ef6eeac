#include <utility>

#include "core/watch.hpp"
#include "inference/multiplicity.hpp"
#include "services/describe.hpp"
#include "services/many.hpp"

namespace pwinfer {
namespace {

using enum Storage;

// A comparison, or all those of a subset, with what their adjustment needs.
struct Part {
  Description description;
  bool is_made = false;
  double p_value = 1;
  double smallest_p_value = 1;
  Verdict verdict = Verdict::undecided;
};

Field& field_of(Description& description, const std::string& name) {
  const auto found = std::ranges::find(description.fields, name, &Field::name);
  return found == description.fields.end() ? description.add(name, {}) : *found;
}

class Describer {
 public:
  Describer(const PairList& list, const Matrix& outcomes)
      : list_(list), outcomes_(outcomes), options_(list.request.options) {}

  Description run() {
    std::vector<Part> subsets;
    for (std::size_t i = 0; i < list_.subsets.size(); ++i) subsets.push_back(of_subset(i));
    if (!first_design_) list_.refuse_all(first_label_, first_reason_);
    Description all = list_.data.subsets.empty()
                          ? std::move(subsets[0].description)
                          : together(list_.data, subsets, "each").description;
    all.add("subset_column", list_.data.subset_column).unlisted();
    all.add("draws_in_stages", list_.request.draws_in_stages).unlisted();
    return all;
  }

 private:
  Part failed(const std::string& label, const std::string& reason) {
    if (first_reason_.empty()) std::tie(first_label_, first_reason_) = std::tie(label, reason);
    return {{{"value", {}}, {"interval", {}}, {"p_value", {}}, {"reason", reason}}};
  }

  Part of_pair(const PairList::Pair& pair, Outcome outcome) {
    heartbeat();
    const std::string& label = list_.subsets[pair.subset].label;
    if (!outcome.is_made()) return failed(label, outcome.reason);
    const Comparison& result = outcome.result;
    Part part{{},
              true,
              result.p_value.value_or(1),
              result.test ? result.test->smallest_p_value : 1,
              result.verdict.value_or(Verdict::undecided)};
    const DataSet data = list_.data_of(pair);
    Description& out = part.description;
    if (!list_.data.subsets.empty()) out.add("subset", label).unlisted().stored(parameter, "label");
    out.add("group_1", data.groups[0].name).unlisted().stored(parameter);
    out.add("group_2", data.groups[1].name).unlisted().stored(parameter);
    std::ranges::move(describe(data, options_, std::move(outcome.result)).fields,
                      std::back_inserter(out.fields));
    out.add("draws", outcome.draws).stored(summary);
    if (!first_design_) first_design_ = out["design"];
    return part;
  }

  Part of_subset(std::size_t index) {
    const Subset& subset = list_.subsets[index];
    std::vector<Part> parts;
    for (; next_ < list_.pairs.size() && list_.pairs[next_].subset == index; ++next_) {
      const PairList::Pair& pair = list_.pairs[next_];
      parts.push_back(of_pair(pair, unpack(outcomes_.row(static_cast<Index>(next_)))));
      if (list_.data.groups.size() == 2) continue;
      const auto name = [&](int side) { return subset.data->groups[pair.groups[side]].name; };
      field_of(parts.back().description, "groups").item = List{name(0), name(1)};
      parts.back().description.add("name", name(0) + " against " + name(1)).unlisted();
    }
    Part part = parts.empty()                   ? failed(subset.label, subset.reason)
                : list_.data.groups.size() == 2 ? std::move(parts[0])
                                                : together(*subset.data, parts, "pairs");
    if (list_.data.subsets.empty()) return part;
    std::vector<Field>& fields = part.description.fields;
    fields.insert(fields.begin(), {"label", subset.label});
    part.description.add("name", subset.label).unlisted();
    return part;
  }

  // A pair's `p_value` is the adjusted one, and a subset's is its own.
  void adjust(Description& part, bool is_pair, const Item& adjusted, const Item& q_value) const {
    if (is_pair) {
      Field& own = field_of(part, "p_value");
      own.storage = none;
      const Item unadjusted = std::exchange(own.item, adjusted);
      part.add("unadjusted_p_value", unadjusted).stored(summary, "p_value");
    }
    Field& field = part.add("adjusted_p_value", adjusted).stored(summary);
    field.is_listed = !is_pair;
    part.add("q_value", q_value).stored(summary);
    // A pair inside a subset counts only once that subset does.
    if (!part["pairs"] || !adjusted) return;
    for (Item& pair : std::get<List>(field_of(part, "pairs").item)) {
      Item& own = field_of(std::get<Description>(pair), "adjusted_p_value").item;
      if (own) own = std::max(own.as<double>(), adjusted.as<double>());
    }
  }

  // The groups are all equal only if each part's are, so the least adjusted p-value tests that.
  Part together(const DataSet& data, std::vector<Part>& parts, const std::string& name) const {
    Part all{describe_many(data, options_), false, 1, 1, Verdict::within};
    std::vector<double> p_values;
    for (const Part& part : parts) {
      all.verdict = std::max(all.verdict, part.verdict);
      all.smallest_p_value = std::min(all.smallest_p_value, part.smallest_p_value);
      if (part.is_made) p_values.push_back(part.p_value);
    }
    const Vector own = Vector::Map(p_values.data(), std::ssize(p_values));
    const Vector adjusted = holm(own);
    const Vector q = q_values(own);
    all.is_made = own.size() > 0;
    if (all.is_made) all.p_value = adjusted.minCoeff();
    all.smallest_p_value = std::min(all.smallest_p_value * static_cast<double>(own.size()), 1.0);
    const bool tests = options_.inference.test != TestMethod::none;
    const auto tested = [&](const Part& part, auto value) {
      return tests && part.is_made ? Item(value()) : Item();
    };
    List entries;
    for (Index i = 0; Part & part : parts) {
      adjust(part.description, name == "pairs", tested(part, [&] { return adjusted[i]; }),
             tested(part, [&] { return q[i]; }));
      i += static_cast<Index>(part.is_made);
      entries.emplace_back(std::move(part.description));
    }
    Description& out = all.description;
    if (first_design_) {
      out.add("design",
              Description{{"kind", first_design_["kind"]},
                          {"column", first_design_["column"]},
                          {"reason", first_design_["reason"]},
                          {"strata_column",
                           first_design_["strata"] ? first_design_["strata"]["column"] : Item()},
                          {"survey_weights", first_design_["survey_weights"]}});
    }
    out.add("p_value", tested(all, [&] { return all.p_value; }));
    out.add("smallest_p_value", tested(all, [&] { return all.smallest_p_value; }));
    if (options_.inference.margin) out.add("verdict", name_of(all.verdict));
    out.add(name, std::move(entries));
    return all;
  }

  const PairList& list_;
  const Matrix& outcomes_;
  const CompareOptions& options_;
  std::size_t next_ = 0;  // pair
  Item first_design_;
  std::string first_label_;  // of those that failed
  std::string first_reason_;
};

}  // namespace

Description describe(const PairList& list, const Matrix& outcomes) {
  return Describer(list, outcomes).run();
}

}  // namespace pwinfer

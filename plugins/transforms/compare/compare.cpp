#include "changes.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/sample_remapping.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/detail_units.hpp>
#include <orrery/model/grouping_match.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/model/tree_index.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/table/columns.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::compare {
namespace {

/// Returns whether the root of `inner` corresponds to a child of the root of `outer`, as when one run has several
/// processes and the other has one.
bool isRootWrapper(const Trace& outer, const Trace& inner) {
    if (!outer.hasFlag(NodeId{0}, NodeFlag::synthetic) || !inner.hasFlag(NodeId{0}, NodeFlag::synthetic)) {
        return outer.hasFlag(NodeId{0}, NodeFlag::synthetic);
    }
    return maskIds(outer.getLabel(0)) != maskIds(inner.getLabel(0)) &&
           !matchGroupings(inner, inner.tree.getSubtree(0), outer, {1, outer.tree.size()}).empty();
}

/// Builds one tree with the nodes of both inputs. If isRootWrapper() holds for one input, the other's root becomes a
/// child.
class UnionTreeBuilder {
public:
    UnionTreeBuilder(const Trace& current, const Trace& baseline)
        : current_(current), baseline_(baseline), reshaper_(current),
          unionNodeByBaseline_(baseline.tree.size(), noNode), baselineNodeByCurrent_(current.tree.size(), noNode) {
        requireTree(baseline);
    }

    Trace build(const Progress& progress) {
        const bool isCurrentWrapper = isRootWrapper(current_, baseline_);
        const bool isBaselineWrapper = isRootWrapper(baseline_, current_);
        const auto getRootRange = [](const Tree& tree) { return tree.getSubtree(0); };
        NodeId wrapperRoot = noNode;
        if (isCurrentWrapper == isBaselineWrapper) {
            baselineNodeByCurrent_[0] = 0;
        } else if (isCurrentWrapper) {
            matchSiblings(getDescendants(current_, 0), getRootRange(baseline_.tree));
        } else {
            wrapperRoot = unionNodeByBaseline_[0] =
                reshaper_.addNode(noNode, reshaper_.intern(current_.name), NodeFlag::synthetic);
            matchSiblings(getRootRange(current_.tree), getDescendants(baseline_, 0));
        }
        copyCurrentTree(wrapperRoot, progress);
        for (NodeId node = 0; node < baseline_.tree.size(); ++node) {
            if (unionNodeByBaseline_[node] == noNode) {
                const NodeId parent = node == 0 ? 0 : unionNodeByBaseline_[baseline_.tree.parent(node)];
                unionNodeByBaseline_[node] =
                    reshaper_.addNode(parent, internBaselineLabel(node),
                                      baseline_.nodes.flags[node] & (NodeFlag::synthetic | NodeFlag::sampled));
                ++removedCount_;
            }
        }
        return reshaper_.finish(TotalsMode::Preserve, progress);
    }

    /// Returns the baseline value of each union node, or NaN if it has none. Call after build().
    [[nodiscard]] Buffer<double> listBaselineValues(NodeId nodeCount) const {
        Buffer<double> values(nodeCount, std::nan(""));
        values[0] = baseline_.nodes.value[0];
        for (NodeId node = 0; node < unionNodeByBaseline_.size(); ++node) {
            values[reshaper_.getFinalId(unionNodeByBaseline_[node])] = baseline_.nodes.value[node];
        }
        return values;
    }

    /// Returns the baseline self value of each union node, or 0 if it has none. Call after build().
    [[nodiscard]] Buffer<double> listBaselineSelfValues(NodeId nodeCount) const {
        Buffer<double> selfValues(nodeCount, 0);
        for (NodeId node = 0; node < unionNodeByBaseline_.size(); ++node) {
            selfValues[reshaper_.getFinalId(unionNodeByBaseline_[node])] = baseline_.getSelfValue(node);
        }
        return selfValues;
    }

    [[nodiscard]] std::uint32_t getRemovedCount() const { return removedCount_; }

private:
    static NodeRange getDescendants(const Trace& trace, NodeId node) {
        return {node + 1, trace.tree.getSubtreeEnd(node)};
    }

    /// Returns the label of the baseline's `node` as an id in the current trace's string pool.
    StringId internBaselineLabel(NodeId node) {
        labelByBaselineLabel_.resize(baseline_.strings.size(), noNode);
        StringId& label = labelByBaselineLabel_[baseline_.nodes.label[node]];
        return label == noNode ? label = reshaper_.intern(baseline_.getLabel(node)) : label;
    }

    void copyCurrentTree(NodeId wrapperRoot, const Progress& progress) {
        const Tree& tree = current_.tree;
        for (NodeId node = 0; node < tree.size(); ++node) {
            const NodeId unionNode =
                reshaper_.keepNode(node, node == 0 ? wrapperRoot : reshaper_.getRepresentative(tree.parent(node)));
            if (const NodeId baselineNode = baselineNodeByCurrent_[node]; baselineNode != noNode) {
                unionNodeByBaseline_[baselineNode] = unionNode;
                matchSiblings(getDescendants(current_, node), getDescendants(baseline_, baselineNode));
            }
            if (node % (1U << 16U) == 0) {
                progress.report("Comparing", node, tree.size());
            }
        }
    }

    /// Pairs process and thread groupings regardless of their ids. Of the other siblings, pairs the k-th occurrence of
    /// a label in `currentRange` with the k-th in `baselineRange`.
    void matchSiblings(NodeRange currentRange, NodeRange baselineRange) {
        if (currentRange.size() == 0 || baselineRange.size() == 0) {
            return;
        }
        const std::vector<NodePair> groupings = matchGroupings(current_, currentRange, baseline_, baselineRange);
        for (const auto [node, baselineNode] : groupings) {
            baselineNodeByCurrent_[node] = baselineNode;
            isPairedGrouping_.put(baselineNode, true);
        }
        // Fast path: most sibling lists have a common prefix, and many are identical.
        while (groupings.empty() && currentRange.size() > 0 && baselineRange.size() > 0 &&
               current_.getLabel(currentRange.first) == baseline_.getLabel(baselineRange.first)) {
            baselineNodeByCurrent_[currentRange.first] = baselineRange.first;
            currentRange.first = current_.tree.getSubtreeEnd(currentRange.first);
            baselineRange.first = baseline_.tree.getSubtreeEnd(baselineRange.first);
        }
        if (currentRange.size() == 0 || baselineRange.size() == 0) {
            return;
        }
        candidates_.clear();
        for (NodeId node = baselineRange.first; node < baselineRange.last; node = baseline_.tree.getSubtreeEnd(node)) {
            if (node >= isPairedGrouping_.size() || !isPairedGrouping_[node]) {
                candidates_.push_back({node, internBaselineLabel(node), noNode});
            }
        }
        firstCandidateByLabel_.resize(current_.strings.size(), noNode);
        const auto hasCurrentLabel = [&](const Candidate& sibling) {
            return sibling.label < firstCandidateByLabel_.size();
        };
        for (auto index = static_cast<std::uint32_t>(candidates_.size()); index-- > 0;) {
            if (Candidate& sibling = candidates_[index]; hasCurrentLabel(sibling)) {
                sibling.next = std::exchange(firstCandidateByLabel_[sibling.label], index);
            }
        }
        for (NodeId node = currentRange.first; node < currentRange.last; node = current_.tree.getSubtreeEnd(node)) {
            if (std::uint32_t& first = firstCandidateByLabel_[current_.nodes.label[node]];
                first != noNode && baselineNodeByCurrent_[node] == noNode) {
                baselineNodeByCurrent_[node] = candidates_[first].node;
                first = candidates_[first].next;
            }
        }
        for (const Candidate& sibling : candidates_) {
            if (hasCurrentLabel(sibling)) {
                firstCandidateByLabel_[sibling.label] = noNode;
            }
        }
    }

    /// An unmatched baseline sibling, in a linked list of those with the same label.
    struct Candidate {
        NodeId node;
        StringId label;
        std::uint32_t next;
    };

    const Trace& current_;
    const Trace& baseline_;
    Reshaper reshaper_;
    Buffer<NodeId> unionNodeByBaseline_;
    Buffer<NodeId> baselineNodeByCurrent_;
    /// Indexed by baseline node; may be shorter than the tree.
    Buffer<bool> isPairedGrouping_;
    Buffer<StringId> labelByBaselineLabel_;
    Buffer<Candidate> candidates_;
    Buffer<std::uint32_t> firstCandidateByLabel_;
    std::uint32_t removedCount_ = 0;
};

/// Converts a value between units. A separate `divisor` keeps integer results exact.
struct UnitConversion {
    double multiplier = 1;
    double divisor = 1;

    double operator()(double value) const { return value * multiplier / divisor; }
};

UnitConversion makeUnitConversion(const Trace& current, const Trace& baseline) {
    for (const auto getUnitSize : {getSecondsPerUnit, getBytesPerUnit}) {
        const double currentUnitSize = getUnitSize(current.valueUnit);
        const double baselineUnitSize = getUnitSize(baseline.valueUnit);
        if (currentUnitSize != 0 && baselineUnitSize != 0) {
            return baselineUnitSize >= currentUnitSize
                       ? UnitConversion{std::round(baselineUnitSize / currentUnitSize), 1}
                       : UnitConversion{1, std::round(currentUnitSize / baselineUnitSize)};
        }
    }
    if (current.valueUnit != baseline.valueUnit && !current.valueUnit.empty() && !baseline.valueUnit.empty()) {
        throw Error(current.name + " is measured in " + current.valueUnit + " and " + baseline.name + " in " +
                    baseline.valueUnit + ", which cannot be compared; to compare percentages, set compare.shares=true");
    }
    return {};
}

UnitConversion makeNormalization(double targetTotal, const Trace& trace) {
    const double total = trace.nodes.value[0];
    return total == 0 ? UnitConversion{0, 1} : UnitConversion{targetTotal, total};
}

/// Returns, by node, the children's weights plus the larger of the two inputs' self values. Summed this way, the weight
/// still covers both inputs after a later merge or invert.
Buffer<double> computeLayoutWeights(const Trace& trace, const Column<double>& baselineValues,
                                    UnitConversion toCurrentScale) {
    const auto getCurrentMagnitude = [&](NodeId node) { return std::abs(trace.nodes.value[node]); };
    const auto getBaselineMagnitude = [&](NodeId node) {
        return std::isnan(baselineValues[node]) ? 0 : std::abs(toCurrentScale(baselineValues[node]));
    };
    auto weights = Buffer<double>::uninitialized(trace.tree.size());
    for (NodeId node = trace.tree.size(); node-- > 0;) {
        double currentWeight = getCurrentMagnitude(node);
        double baselineWeight = getBaselineMagnitude(node);
        for (const NodeId child : trace.tree.getChildren(node)) {
            currentWeight += weights[child] - getCurrentMagnitude(child);
            baselineWeight += weights[child] - getBaselineMagnitude(child);
        }
        weights[node] = std::max(currentWeight, baselineWeight);
    }
    return weights;
}

void addComparisonColumns(Trace& trace, const Column<double>& baselineValues, const std::string& unit,
                          UnitConversion convertCurrent, UnitConversion convertBaseline) {
    const auto getBaselineValue = [baselineValues, convertBaseline](NodeId node) {
        return std::isnan(baselineValues[node]) ? 0 : convertBaseline(baselineValues[node]);
    };
    setColumn(trace,
              {.name = deltaColumnName,
               .help = "The subtree's value minus its value in the baseline.",
               .scale = ExtraColumn::Scale::Diverging,
               .unit = unit,
               .isTotal = true,
               .value = [values = trace.nodes.value, convertCurrent, getBaselineValue](
                            NodeId node) { return Value(convertCurrent(values[node]) - getBaselineValue(node)); },
               .type = getQuantityType(unit),
               .role = ExtraColumn::Role::Change});
    setColumn(trace, {.name = baselineColumnName,
                      .help = "The subtree's value in the baseline.",
                      .unit = unit,
                      .isTotal = true,
                      .value = getBaselineValue,
                      .type = getQuantityType(unit),
                      .role = ExtraColumn::Role::Baseline});
    setColumn(trace, {.name = "side",
                      .help = "Whether the node is in both inputs, or was added or removed since the baseline.",
                      .scale = ExtraColumn::Scale::Category,
                      .value = [baselineValues, origins = trace.nodes.origin](NodeId node) -> Value {
                          if (std::isnan(baselineValues[node])) {
                              return "added";
                          }
                          return node > 0 && origins[node] == noNode ? "removed" : "both";
                      },
                      .type = ColumnType::String});
}

/// For inputs whose self values cannot be derived from their totals; see self_values.hpp.
void addSelfColumns(Trace& trace, const Column<double>& baselineSelfValues, UnitConversion convertCurrent,
                    UnitConversion convertBaseline) {
    storeSelfValues(trace);
    setSelfColumn(trace, *trace.findColumn(deltaColumnName),
                  [selfValues = trace.nodes.self, baselineSelfValues, convertCurrent, convertBaseline](NodeId node) {
                      return Value(convertCurrent(selfValues[node]) - convertBaseline(baselineSelfValues[node]));
                  });
    setSelfColumn(trace, *trace.findColumn(baselineColumnName), [baselineSelfValues, convertBaseline](NodeId node) {
        return Value(convertBaseline(baselineSelfValues[node]));
    });
}

/// Copies the baseline's statistics, problems and warnings, so that a truncated or corrupt baseline is reported.
void addBaselineMetadata(Trace& trace, const Trace& baseline, std::uint32_t removedCount) {
    Value::Map statistics{{"name", baseline.name},
                          {"nodes", baseline.tree.size()},
                          {"height", baseline.tree.getIndex().getHeight()},
                          {"total", baseline.nodes.value[0]},
                          {"value_unit", baseline.valueUnit},
                          {"removed_nodes", removedCount},
                          {detailUnitsKey, Value::Map{{"total", baseline.valueUnit}}}};
    std::ranges::copy_if(baseline.details, std::back_inserter(statistics), [&](const auto& detail) {
        return detail.second.isNumber() && lookupValue(statistics, detail.first).isNull();
    });
    assignValue(trace.details, "baseline", std::move(statistics));
    const double difference = std::abs(trace.nodes.value[0] - baseline.nodes.value[0]);
    const auto formatTotal = [&](const Trace& side) {
        return formatQuantity(side.nodes.value[0], side.valueUnit,
                              trace.valueUnit == baseline.valueUnit ? difference : 0);
    };
    trace.notes.push_back(
        {Note::Level::Info, "The total went from " + formatTotal(baseline) + " to " + formatTotal(trace) + '.'});
    if (removedCount > 0) {
        trace.notes.push_back({Note::Level::Info, "The tree includes " + formatCount(removedCount, "node") +
                                                      " found only in the baseline, with the value 0."});
    }
    for (const Problem& problem : baseline.problems) {
        trace.problems.push_back({"baseline_" + problem.name, problem.count, problem.firstLocation});
    }
    for (const Note& note : baseline.notes) {
        if (note.level == Note::Level::Warning) {
            trace.notes.push_back({note.level, "Baseline: " + note.text});
        }
    }
}

class Compare final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        Parameter baseline = Parameter::input("baseline", "The earlier trace, profile or disk scan.");
        baseline.isBaseline = true;
        return {"compare",
                "Matches nodes with those of a baseline by label path, and adds the column delta",
                {baseline,
                 Parameter::flag("shares", false, "Compare percentages of each input's total instead of the values.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "Compare with a baseline…",
                 .parameter = "baseline",
                 .requirement = MenuEntry::Requirement::Tree}};
    }

    [[nodiscard]] Trace apply(const Trace& current, const Settings& settings, const Progress& progress) const override {
        const Trace* const baseline = settings.input("baseline");
        if (baseline == nullptr) {
            throw Error("no baseline to compare with: pass --baseline INPUT, or set compare.baseline");
        }
        UnionTreeBuilder unionBuilder(current, *baseline);
        const bool usePercentages = settings.flag("shares");
        const UnitConversion toCurrentScale = usePercentages ? makeNormalization(current.nodes.value[0], *baseline)
                                                             : makeUnitConversion(current, *baseline);
        Trace trace = unionBuilder.build(progress);
        if (isSampledProfile(trace)) {
            // A time range would reduce the current values, but not those of the baseline.
            removeSampleTimes(trace);
        }
        const Column<double> baselineValues = unionBuilder.listBaselineValues(trace.tree.size());
        trace.nodes.layoutWeight = computeLayoutWeights(trace, baselineValues, toCurrentScale);
        const UnitConversion convertCurrent = usePercentages ? makeNormalization(100, current) : UnitConversion{};
        const UnitConversion convertBaseline = usePercentages ? makeNormalization(100, *baseline) : toCurrentScale;
        addComparisonColumns(trace, baselineValues, usePercentages ? "%" : current.valueUnit, convertCurrent,
                             convertBaseline);
        if (!isAdditive(current) || !isAdditive(*baseline)) {
            addSelfColumns(trace, unionBuilder.listBaselineSelfValues(trace.tree.size()), convertCurrent,
                           convertBaseline);
        }
        if (!usePercentages && current.valueUnit.empty() != baseline->valueUnit.empty()) {
            trace.notes.push_back({Note::Level::Warning, "One input has no unit; its values are assumed to be " +
                                                             current.valueUnit + baseline->valueUnit + '.'});
        }
        // A saved scan or run often has the same name as the current one.
        trace.name += " against " + (baseline->name != current.name ? baseline->name : "its baseline");
        addBaselineMetadata(trace, *baseline, unionBuilder.getRemovedCount());
        return trace;
    }
};

} // namespace
} // namespace orrery::compare

ORRERY_PLUGIN(orrery::compare::Compare, orrery::compare::ChangesReport);

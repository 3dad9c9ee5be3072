#include <orrery/base/lazy.hpp>
#include <orrery/base/parallel.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/sample_queries.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t selfValuesPerTask = 1U << 16U;

std::string getSelfColumnName(const ExtraColumn& totalColumn) {
    return "own_" + totalColumn.name;
}

bool isNodeTotalColumn(const ExtraColumn& column) {
    return column.isTotal && column.subject == ExtraColumn::Subject::Nodes;
}

double getRemainder(const Tree& tree, NodeId node, const Column<double>& totals) {
    return subtractChildTotals(tree, node, [&](NodeId id) { return totals[id]; });
}

Buffer<double> listSelfValues(const Trace& trace) {
    auto selfValues = Buffer<double>::uninitialized(trace.tree.size());
    parallelFor(selfValues.size(), selfValuesPerTask, [&](std::size_t first, std::size_t last) {
        for (auto node = static_cast<NodeId>(first); node < last; ++node) {
            selfValues[node] = trace.getSelfValue(node);
        }
    });
    return selfValues;
}

/// Sums self values like sumSubtrees(), except that a flame chart among slices adds nothing to its ancestors.
class CountedSubtreeSummer {
public:
    explicit CountedSubtreeSummer(const Trace& trace) : tree_(trace.tree) {
        for (NodeId node = 0; node < tree_.size(); ++node) {
            if (isUncountedSampleGrouping(trace, node)) {
                uncountedNodes_.push_back(node);
            }
        }
    }

    template <typename GetSelfValue> Buffer<double> operator()(GetSelfValue getSelfValue) const {
        Buffer<double> totals = sumSubtrees(tree_, getSelfValue);
        for (const NodeId grouping : uncountedNodes_) {
            const double uncountedTotal = totals[grouping];
            for (NodeId node = grouping; node != noNode; node = tree_.parent(node)) {
                totals[node] -= uncountedTotal;
            }
        }
        return totals;
    }

private:
    Tree tree_;
    std::vector<NodeId> uncountedNodes_;
};

} // namespace

bool isAdditive(const Trace& trace) {
    const auto hasSelfColumn = [&](const ExtraColumn& column) { return findSelfColumn(trace, column) != nullptr; };
    if (!trace.nodes.self.empty() || std::ranges::any_of(trace.columns, hasSelfColumn)) {
        return false;
    }
    const bool hasSlices = trace.hasNodeTimes() && trace.valueUnit == trace.timeUnit;
    std::atomic<bool> result = true;
    parallelFor(trace.tree.size(), selfValuesPerTask, [&](std::size_t first, std::size_t last) {
        for (auto node = static_cast<NodeId>(first); node < last && result; ++node) {
            if (trace.tree.isLeaf(node)) {
                continue;
            }
            // Unless slices overlap, a self value differs from the remainder only by being clamped to 0.
            const double remainder = getRemainder(trace.tree, node, trace.nodes.value);
            if ((hasSlices || remainder < 0) &&
                std::abs(trace.getSelfValue(node) - remainder) > std::abs(trace.nodes.value[node]) * 1e-12) {
                result = false;
            }
        }
    });
    return result;
}

const ExtraColumn* findSelfColumn(const Trace& trace, const ExtraColumn& totalColumn) {
    const ExtraColumn* const column =
        isNodeTotalColumn(totalColumn) ? trace.findColumn(getSelfColumnName(totalColumn)) : nullptr;
    return column != nullptr && column->subject == ExtraColumn::Subject::Nodes && !column->isTotal ? column : nullptr;
}

void setSelfColumn(Trace& trace, const ExtraColumn& totalColumn, std::function<Value(NodeId)> getSelfValue) {
    setColumn(trace, {.name = getSelfColumnName(totalColumn),
                      .help = "The node's self value of the column " + totalColumn.name + '.',
                      .scale = totalColumn.scale,
                      .unit = totalColumn.unit,
                      .value = std::move(getSelfValue),
                      .type = totalColumn.type});
}

bool isSelfColumn(const Trace& trace, const ExtraColumn& column) {
    return std::ranges::any_of(
        trace.columns, [&](const ExtraColumn& totalColumn) { return findSelfColumn(trace, totalColumn) == &column; });
}

void storeSelfValues(Trace& trace) {
    if (trace.nodes.self.empty()) {
        trace.nodes.self = listSelfValues(trace);
    }
    for (const ExtraColumn& column : std::vector(trace.columns)) {
        if (isNodeTotalColumn(column) && findSelfColumn(trace, column) == nullptr) {
            setSelfColumn(trace, column, [tree = trace.tree, getTotal = column.value](NodeId node) {
                return Value(subtractChildTotals(tree, node, [&](NodeId id) { return getTotal(id).real(); }));
            });
        }
    }
}

void overrideSelfValues(Trace& trace, std::span<const SelfValue> overrides) {
    if (std::ranges::all_of(overrides, [&](SelfValue self) { return trace.getSelfValue(self.node) == self.value; })) {
        return;
    }
    Buffer<double> selfValues = listSelfValues(trace);
    for (const auto [node, value] : overrides) {
        selfValues[node] = value;
    }
    trace.nodes.self = std::move(selfValues);
}

void recomputeTotalsFromSelfValues(Trace& trace) {
    if (isAdditive(trace)) {
        return;
    }
    storeSelfValues(trace);
    const Tree& tree = trace.tree;
    const CountedSubtreeSummer sumCountedSubtrees(trace);
    Nodes& nodes = trace.nodes;
    if (!nodes.layoutWeight.empty()) {
        // The part of a weight that exceeds the value, such as a larger baseline, is preserved.
        nodes.layoutWeight = sumCountedSubtrees([&](NodeId node) {
            const double remainder = getRemainder(tree, node, nodes.value);
            const double excess =
                getRemainder(tree, node, nodes.layoutWeight) - (nodes.self[node] < 0 ? -remainder : remainder);
            return std::abs(nodes.self[node]) + std::max(excess, 0.0);
        });
    }
    const double oldTotal = nodes.value[0];
    const Column<double> selfValues = std::exchange(nodes.self, {});
    nodes.value = sumCountedSubtrees([&](NodeId node) { return selfValues[node]; });
    if (std::abs(nodes.value[0] - oldTotal) > std::abs(oldTotal) * 1e-9) {
        trace.notes.push_back(
            {Note::Level::Info, "The total is now the sum of the self values, instead of " +
                                    formatQuantity(oldTotal, trace.valueUnit) +
                                    ": parallel children each count in full, and hidden nodes do not count."});
    }
    if (trace.samples != nullptr) {
        SampleSet samples = *trace.samples;
        samples.totalNode = {};
        trace.samples = std::make_shared<const SampleSet>(std::move(samples));
    }
    std::vector<ExtraColumn> columns;
    for (const ExtraColumn& column : trace.columns) {
        if (isSelfColumn(trace, column)) {
            continue;
        }
        columns.push_back(column);
        if (const ExtraColumn* const selfColumn = findSelfColumn(trace, column)) {
            const Lazy<Buffer<double>> totals([sumCountedSubtrees, getSelfValue = selfColumn->value] {
                return sumCountedSubtrees([&](NodeId node) { return getSelfValue(node).real(); });
            });
            columns.back().value = [totals](NodeId node) { return Value((*totals)[node]); };
        }
    }
    trace.columns = std::move(columns);
}

} // namespace orrery

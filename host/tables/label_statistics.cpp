#include "tables/label_statistics.hpp"

#include "tables/scoped_nodes.hpp"
#include "view/field.hpp"

#include <orrery/build/self_values.hpp>

namespace orrery {
namespace {

/// Returns the time that the totals of `earlier` and `node` both count, if they overlap on one sequential lane.
double measureLaneOverlap(const ScopedNodes& nodes, NodeId earlier, NodeId node) {
    const Trace& trace = nodes.getTrace();
    const Column<Time>& starts = trace.time.starts;
    const Column<Time>& ends = trace.time.ends;
    // Such an overlap always leaves stored self values.
    if (trace.nodes.self.empty() || earlier == noNode || node == noNode || !trace.hasNodeTimes()) {
        return 0;
    }
    const Scope& scope = nodes.getScope();
    const double overlap =
        scope.measureOverlap({std::max(starts[earlier], starts[node]), std::min(ends[earlier], ends[node])});
    const auto coversInterval = [&](NodeId candidate) {
        return nodes.getTotalValue(candidate) >= scope.measureOverlap({starts[candidate], ends[candidate]});
    };
    return overlap > 0 && hasDurationValues(trace) &&
                   areOnSameSequentialLane(trace, EventId::startOf(earlier), EventId::startOf(node)) &&
                   coversInterval(earlier) && coversInterval(node)
               ? overlap
               : 0;
}

/// The sums of one label over one chunk of nodes.
struct PartialLabelSums {
    double selfValue = 0;
    double totalValue = 0;
    double cpuTime = unrecorded;
    double selfBaseline = unrecorded;
    double selfChange = unrecorded;
    std::uint32_t nodeCount = 0;
    /// The first and the last node that were added to `totalValue`.
    NodeId firstCounted = noNode;
    NodeId lastCounted = noNode;
    OutermostFilter totalFilter{};
    OutermostFilter cpuFilter{};
    /// Set by the merge: the label's index in the result, and its node count in the earlier chunks.
    std::uint32_t resultIndex = 0;
    std::uint32_t earlierNodeCount = 0;
};

struct LabelChunk {
    KeyedRows<PartialLabelSums> sums;
    /// For each node that was counted: its index in `sums`, and its total.
    Buffer<std::uint32_t> labelIndexes;
    Buffer<double> totals;
};

/// The self values of the comparison column that has a role.
class ComparedSelfValues {
public:
    ComparedSelfValues(const Trace& trace, const Scope& scope, ExtraColumn::Role role)
        : tree_(trace.tree),
          totals_(scope.hasTimeRange() || !scope.lanes.empty() ? nullptr : findTotalColumn(trace, role)),
          selfValues_(totals_ == nullptr ? nullptr : findSelfColumn(trace, *totals_)) {}

    /// Adds the self value of `node` to `sum`, if there is such a column.
    void addTo(double& sum, NodeId node) const {
        if (selfValues_ != nullptr) {
            addRecorded(sum, selfValues_->value(node).real());
        } else if (totals_ != nullptr) {
            addRecorded(sum, subtractChildTotals(tree_, node, [&](NodeId id) { return totals_->value(id).real(); }));
        }
    }

private:
    const Tree& tree_;
    const ExtraColumn* totals_;
    const ExtraColumn* selfValues_;
};

class LabelAggregator {
public:
    LabelAggregator(const Trace& trace, const Scope& scope)
        : trace_(trace), nodes_(trace, scope), baselines_(trace, scope, ExtraColumn::Role::Baseline),
          changes_(trace, scope, ExtraColumn::Role::Change) {}

    [[nodiscard]] Buffer<LabelStatistics> aggregate(const Progress& progress) const {
        std::vector<LabelChunk> chunks =
            mapChunks(nodes_.getSubtree(), progress, [&](NodeRange range) { return sumChunk(range); });
        Buffer<LabelStatistics> rows = mergeChunks(chunks);
        computeDistributions(chunks, rows, progress);
        return rows;
    }

private:
    /// Returns whether `node` only groups its children. A smaller self value is rounding error from summing them.
    [[nodiscard]] bool isGrouping(NodeId node) const {
        return trace_.hasFlag(node, NodeFlag::synthetic) &&
               std::abs(nodes_.getSelfValue(node)) <= std::abs(trace_.nodes.value[node]) * 1e-9;
    }

    void addNode(NodeId node, LabelChunk& chunk) const {
        const std::uint32_t index = chunk.sums.getOrAddIndex(trace_.nodes.label[node]);
        PartialLabelSums& sums = chunk.sums.getEntries()[index].row;
        const double total = nodes_.getTotalValue(node);
        chunk.labelIndexes.push_back(index);
        chunk.totals.push_back(total);
        ++sums.nodeCount;
        sums.selfValue += nodes_.getSelfValue(node);
        if (sums.totalFilter.recordSubtree(trace_.tree.getSubtree(node))) {
            sums.totalValue += total - measureLaneOverlap(nodes_, sums.lastCounted, node);
            sums.firstCounted = std::min(sums.firstCounted, node);
            sums.lastCounted = node;
        }
        if (nodes_.recordCpuSubtree(node, sums.cpuFilter)) {
            addRecorded(sums.cpuTime, clipCpuTime(trace_, nodes_.getScope(), node));
        }
        baselines_.addTo(sums.selfBaseline, node);
        changes_.addTo(sums.selfChange, node);
    }

    [[nodiscard]] LabelChunk sumChunk(NodeRange range) const {
        LabelChunk chunk;
        chunk.labelIndexes.reserve(range.size());
        chunk.totals.reserve(range.size());
        nodes_.forEachAncestor(range, [&](NodeId ancestor) {
            // Testing each synthetic ancestor with isGrouping() would visit all of its children for every chunk.
            if (!trace_.hasFlag(ancestor, NodeFlag::synthetic)) {
                PartialLabelSums& sums = chunk.sums.getOrAddRow(trace_.nodes.label[ancestor]);
                sums.totalFilter.recordSubtree(trace_.tree.getSubtree(ancestor));
                nodes_.recordCpuSubtree(ancestor, sums.cpuFilter);
            }
        });
        nodes_.forEachNode(range, [&](NodeId node) {
            if (!isGrouping(node)) {
                addNode(node, chunk);
            }
        });
        return chunk;
    }

    [[nodiscard]] Buffer<LabelStatistics> mergeChunks(std::span<LabelChunk> chunks) const {
        KeyMap indexes;
        Buffer<LabelStatistics> rows;
        Buffer<NodeId> lastCounted;
        for (LabelChunk& chunk : chunks) {
            for (auto& [label, sums] : chunk.sums.getEntries()) {
                sums.resultIndex = indexes.getOrAssignId(label);
                if (sums.resultIndex == rows.size()) {
                    rows.push_back({.label = static_cast<StringId>(label)});
                    lastCounted.push_back(noNode);
                }
                LabelStatistics& row = rows[sums.resultIndex];
                NodeId& earlier = lastCounted[sums.resultIndex];
                sums.earlierNodeCount = std::exchange(row.nodeCount, row.nodeCount + sums.nodeCount);
                row.selfValue += sums.selfValue;
                row.totalValue += sums.totalValue - measureLaneOverlap(nodes_, earlier, sums.firstCounted);
                earlier = sums.lastCounted == noNode ? earlier : sums.lastCounted;
                addRecorded(row.cpuTime, sums.cpuTime);
                addRecorded(row.selfBaseline, sums.selfBaseline);
                addRecorded(row.selfChange, sums.selfChange);
            }
        }
        return rows;
    }

    /// Groups the totals by label with a counting sort.
    static void computeDistributions(std::span<LabelChunk> chunks, std::span<LabelStatistics> rows,
                                     const Progress& progress) {
        Buffer<std::uint32_t> groupStarts(1, 0);
        for (const LabelStatistics& row : rows) {
            groupStarts.push_back(groupStarts.back() + row.nodeCount);
        }
        auto totals = Buffer<double>::uninitialized(groupStarts.back());
        parallelFor(chunks.size(), 1, [&](std::size_t first, std::size_t last) {
            for (LabelChunk& chunk : chunks.subspan(first, last - first)) {
                for (std::size_t index = 0; index < chunk.totals.size(); ++index) {
                    PartialLabelSums& sums = chunk.sums.getEntries()[chunk.labelIndexes[index]].row;
                    totals[groupStarts[sums.resultIndex] + sums.earlierNodeCount++] = chunk.totals[index];
                }
                chunk = {};
            }
        });
        parallelFor(rows.size(), 1 + rows.size() / 256, [&](std::size_t first, std::size_t last) {
            progress.check();
            for (std::size_t row = first; row < last; ++row) {
                rows[row].distribution = computeDistribution({&totals[groupStarts[row]], rows[row].nodeCount});
            }
        });
    }

    const Trace& trace_;
    ScopedNodes nodes_;
    ComparedSelfValues baselines_;
    ComparedSelfValues changes_;
};

} // namespace

Buffer<LabelStatistics> computeLabelStatistics(const Trace& trace, const Scope& scope, const Progress& progress) {
    return LabelAggregator(trace, scope).aggregate(progress);
}

} // namespace orrery

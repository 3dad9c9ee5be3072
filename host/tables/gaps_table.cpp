#include "tables/gaps_table.hpp"

#include "tables/aggregation.hpp"
#include "tables/table_builder.hpp"
#include "view/node_fields.hpp"

#include <orrery/base/lazy.hpp>
#include <orrery/base/sort.hpp>
#include <orrery/table/columns.hpp>

namespace orrery {
namespace {

/// A time during which a lane has work without a break, from the start of `first` to the end of `last`.
struct BusyPeriod {
    NodeId first;
    NodeId last;
};

struct Gap {
    NodeId before;
    NodeId after;
    double duration;
};

class GapFinder {
public:
    GapFinder(const Trace& trace, const Scope& scope)
        : trace_(trace), scope_(scope), starts_(trace.time.starts), ends_(trace.time.ends) {}

    /// Returns the gaps by lane, then by time.
    [[nodiscard]] Buffer<Gap> findGaps(const Progress& progress) const {
        std::vector<PeriodsByLane> chunks = mapChunks(trace_.hasNodeTimes() ? scope_.getSubtree(trace_) : NodeRange(),
                                                      progress, [&](NodeRange range) { return findPeriods(range); });
        std::vector<Buffer<BusyPeriod>> periodsByLane(trace_.lanes.size());
        for (const PeriodsByLane& chunk : chunks) {
            for (const auto& [lane, periods] : chunk.getEntries()) {
                periodsByLane[lane].append(periods);
            }
        }
        parallelFor(periodsByLane.size(), 1 + periodsByLane.size() / 256, [&](std::size_t first, std::size_t last) {
            progress.check();
            for (std::size_t lane = first; lane < last; ++lane) {
                sortAndMerge(periodsByLane[lane]);
            }
        });
        Buffer<Gap> gaps;
        for (const Buffer<BusyPeriod>& periods : periodsByLane) {
            for (std::size_t index = 1; index < periods.size(); ++index) {
                const NodeId before = periods[index - 1].last;
                const NodeId after = periods[index].first;
                gaps.push_back({before, after, scope_.measureOverlap({ends_[before], starts_[after]})});
            }
        }
        return gaps;
    }

private:
    using PeriodsByLane = KeyedRows<Buffer<BusyPeriod>>;

    [[nodiscard]] bool isWork(NodeId node) const {
        return starts_[node] < ends_[node] &&
               !trace_.hasFlag(node, NodeFlag::synthetic | NodeFlag::weightless | NodeFlag::sampled);
    }

    /// Extends `period` by `other`, unless a gap in the time range separates them. All work before the range thus
    /// forms one period, as does all work after it. Of equal times, the outer node's is kept.
    bool tryMerge(BusyPeriod& period, BusyPeriod other) const {
        if (scope_.measureOverlap({std::min(ends_[period.last], ends_[other.last]),
                                   std::max(starts_[period.first], starts_[other.first])}) > 0) {
            return false;
        }
        period.first = starts_[other.first] < starts_[period.first] ? other.first : period.first;
        period.last = ends_[other.last] > ends_[period.last] ? other.last : period.last;
        return true;
    }

    [[nodiscard]] PeriodsByLane findPeriods(NodeRange range) const {
        PeriodsByLane periodsByLane;
        for (NodeId node = range.first; node < range.last; ++node) {
            const LaneId lane = trace_.nodes.lane.valueOr(node, noLane);
            if (lane != noLane && scope_.containsLane(lane) && isWork(node)) {
                Buffer<BusyPeriod>& periods = periodsByLane.getOrAddRow(lane);
                if (periods.empty() || !tryMerge(periods.back(), {node, node})) {
                    periods.push_back({node, node});
                }
            }
        }
        return periodsByLane;
    }

    void sortAndMerge(Buffer<BusyPeriod>& periods) const {
        const auto getStart = [&](BusyPeriod period) { return starts_[period.first]; };
        if (!std::ranges::is_sorted(periods, {}, getStart)) {
            std::ranges::stable_sort(periods, {}, getStart);
        }
        std::size_t mergedCount = 0;
        for (const BusyPeriod period : periods) {
            if (mergedCount == 0 || !tryMerge(periods[mergedCount - 1], period)) {
                periods[mergedCount++] = period;
            }
        }
        periods.resize(mergedCount);
    }

    const Trace& trace_;
    const Scope& scope_;
    const Column<Time>& starts_;
    const Column<Time>& ends_;
};

/// Returns a function from a row to the index of its gap. Only the first rows are sorted before they are read, since
/// sorting millions takes longer than finding them.
std::function<std::uint32_t(std::size_t)> orderByDuration(const Column<Gap>& gaps) {
    constexpr std::size_t eagerRowCount = 4096;
    Buffer<std::uint32_t> indexes = selectIds(gaps.size(), [](std::uint32_t) { return true; });
    std::vector<std::uint32_t> firstRows(std::min(gaps.size(), eagerRowCount));
    std::ranges::partial_sort_copy(indexes, firstRows, [&](std::uint32_t left, std::uint32_t right) {
        return gaps[left].duration != gaps[right].duration ? gaps[left].duration > gaps[right].duration : left < right;
    });
    const Lazy<Buffer<std::uint32_t>> allRows([gaps] {
        return sortIndexes(gaps.size(), [&](std::uint32_t index) { return makeDescendingKey(gaps[index].duration); });
    });
    return [firstRows, allRows](std::size_t row) { return row < firstRows.size() ? firstRows[row] : (*allRows)[row]; };
}

} // namespace

Table buildGapsTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    const Column<Gap> gaps = GapFinder(trace, scope).findGaps(progress);
    TableBuilder builder(trace);
    builder.addColumn(describeNodeField(trace, NodeField::Lane),
                      [gaps](const Trace& source, std::uint32_t gap) { return source.nodes.lane[gaps[gap].before]; });
    builder.addColumn(describeNodeField(trace, NodeField::Start),
                      [gaps, from = scope.from](const Trace& source, std::uint32_t gap) {
                          return std::max(source.time.ends[gaps[gap].before], from);
                      });
    builder.addMemberColumn(describeNodeField(trace, NodeField::Duration), gaps, &Gap::duration);
    builder.addMemberColumn(makeReferenceColumn("before", TableColumn::Role::Node), gaps, &Gap::before);
    builder.addMemberColumn(makeReferenceColumn("after", TableColumn::Role::Node), gaps, &Gap::after);
    return std::move(builder).build(gaps.size(), orderByDuration(gaps));
}

} // namespace orrery

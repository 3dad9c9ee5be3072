#include "tables/summary.hpp"

#include "tables/cells.hpp"
#include "tables/hidden_content.hpp"
#include "tables/lane_statistics.hpp"
#include "tables/scoped_nodes.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/node_state_index.hpp>
#include <orrery/table/time_range.hpp>

namespace orrery {
namespace {

/// Returns the part of the recording that `scope` covers, or nullopt if `trace` has no times.
std::optional<TimeSpan> computeScopedTimeSpan(const Trace& trace, const Scope& scope) {
    std::optional<TimeSpan> span;
    if (scope.root != 0 && trace.hasNodeTimes()) {
        span = TimeSpan{trace.time.starts[scope.root], trace.time.ends[scope.root]};
    } else {
        span = trace.time.empty() ? computeRecordedTimeSpan(trace) : computeVisibleTimeSpan(trace, trace.time);
    }
    const auto clampToRange = [&](Time time) { return std::max(scope.from, std::min(time, scope.to)); };
    return span ? std::optional(TimeSpan{clampToRange(span->first), clampToRange(span->last)}) : std::nullopt;
}

std::uint32_t countSuspendedNodes(const Trace& trace, const Scope& scope, Time animationTime) {
    const NodeStateIndex states(trace);
    const ScopedNodes nodes(trace, scope);
    const std::uint32_t subtreeCount = states.countSuspended(nodes.getSubtree(), animationTime);
    if (subtreeCount == 0 || (!scope.hasTimeRange() && scope.lanes.empty())) {
        return subtreeCount;
    }
    std::uint32_t count = 0;
    nodes.forEachNode(nodes.getSubtree(),
                      [&](NodeId node) { count += states.countSuspended({node, node + 1}, animationTime); });
    return count;
}

} // namespace

TraceSummary::TraceSummary(const Trace& trace, const Scope& scope, std::optional<Time> animationTime)
    : trace_(trace), counts_(computeTraceCounts(trace, scope)), totalValue_(computeTotalValue(trace, scope)),
      timeSpan_(computeScopedTimeSpan(trace, scope)) {
    const Visibility visibility = computeVisibility(trace);
    hiddenContent_ = describeHiddenContent(trace, visibility);
    const std::vector<LaneStatistics> lanes = scope.isWholeTrace() && trace.nodes.cpuTime.empty()
                                                  ? std::vector<LaneStatistics>(trace.lanes.size())
                                                  : computeLaneStatistics(trace, scope);
    for (LaneId lane = 0; lane < lanes.size(); ++lane) {
        const bool isUsed = scope.isWholeTrace() ? visibility.isLaneVisible[lane] : !lanes[lane].isEmpty();
        laneCount_ += isUsed && isEventLane(trace.lanes[lane]) ? 1 : 0;
        addRecorded(cpuTime_, lanes[lane].cpuTime);
    }
    counterCount_ = static_cast<std::uint64_t>(std::ranges::count_if(
        trace.counters, [&](const Counter& counter) { return scope.containsLane(counter.lane); }));
    if (animationTime && !trace.tree.empty()) {
        suspendedCount_ = countSuspendedNodes(trace, scope, *animationTime);
    }
}

TraceSummary::Rows TraceSummary::formatRows(Style style) const {
    Rows rows;
    const auto addCount = [&](const char* name, std::uint64_t count, bool isInInspector) {
        if (style == Style::Terminal ? count != 0 : isInInspector) {
            rows.emplace_back(name, formatCount(count));
        }
    };
    if (!trace_.tree.empty()) {
        addCount("nodes", counts_.nodeCount, true);
        addCount("items", counts_.itemCount == counts_.nodeCount ? 0 : counts_.itemCount, false);
        addCount("leaves", counts_.leafCount, true);
        rows.emplace_back("height", formatCount(counts_.height));
        rows.emplace_back("total", formatEscapedQuantity(totalValue_, trace_.valueUnit));
    }
    if (!std::isnan(cpuTime_)) {
        rows.emplace_back("cpu", formatEscapedQuantity(cpuTime_, trace_.timeUnit));
    }
    if (timeSpan_) {
        if (style == Style::Terminal && timeSpan_->first != 0) {
            rows.emplace_back("start", formatTimestamp(timeSpan_->first, trace_.timeUnit));
        }
        rows.emplace_back("duration",
                          formatEscapedQuantity(computeElapsed(timeSpan_->first, timeSpan_->last), trace_.timeUnit));
    }
    const bool hasTimes = !trace_.time.empty();
    addCount("lanes", laneCount_, hasTimes);
    addCount("events", counts_.eventCount, hasTimes);
    addCount("messages", counts_.messageCount, hasTimes);
    addCount("samples", counts_.sampleCount, trace_.samples != nullptr);
    addCount("counters", counterCount_, !trace_.counters.empty());
    addCount("groups", trace_.groups.size(), false);
    addCount("suspended", suspendedCount_, false);
    if (!hiddenContent_.empty()) {
        rows.emplace_back("hidden", hiddenContent_);
    }
    return rows;
}

Value::Map TraceSummary::exportFields() const {
    Value::Map problems;
    for (const Problem& problem : trace_.problems) {
        problems.emplace_back(problem.name, problem.count);
    }
    Value::List notes;
    Value::List warnings;
    for (const Note& note : trace_.notes) {
        (note.level == Note::Level::Warning ? warnings : notes).emplace_back(note.text);
    }
    if (!hiddenContent_.empty()) {
        notes.emplace_back("Hidden: " + hiddenContent_ + '.');
    }
    Value::Map details = trace_.details;
    if (trace_.samples) {
        assignValue(details, "samples", counts_.sampleCount);
    }
    return {{"format", trace_.format},
            {"name", trace_.name},
            {"nodes", counts_.nodeCount},
            {"items", counts_.itemCount},
            {"leaves", counts_.leafCount},
            {"height", counts_.height},
            {"total", totalValue_},
            {"value_unit", trace_.valueUnit},
            {"cpu", std::isnan(cpuTime_) ? Value() : Value(cpuTime_)},
            {"start", timeSpan_ ? Value(timeSpan_->first) : Value()},
            {"end", timeSpan_ ? Value(timeSpan_->last) : Value()},
            {"time_unit", trace_.timeUnit},
            {"counters", counterCount_},
            {"lanes", laneCount_},
            {"events", counts_.eventCount},
            {"messages", counts_.messageCount},
            {"groups", trace_.groups.size()},
            {"suspended", suspendedCount_},
            {"problems", problems},
            {"warnings", warnings},
            {"notes", notes},
            {"details", std::move(details)}};
}

} // namespace orrery

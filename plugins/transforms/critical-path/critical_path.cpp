#include "wait_analysis.hpp"
#include "work_distribution.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/detail_units.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>
#include <orrery/table/columns.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

/// Warn below this fraction of the run. Threads rarely start at the first timestamp, so a path may be slightly shorter
/// than its run.
constexpr double minPathCoverage = 0.9;

struct PathLink {
    PathSegment segment;
    /// The event at the end of `segment`.
    EventId event;
};

struct Path {
    /// In time order, without zero-length segments. Adjacent segments of the same kind, node and lane are merged,
    /// except messages.
    Column<PathLink> links;
    /// Indexed by vertex and by node, respectively.
    Column<bool> isCriticalEvent;
    Column<bool> isCriticalNode;
    double length = 0;
};

bool canMergeSegments(const PathSegment& earlier, const PathSegment& later) {
    return earlier.kind == later.kind && earlier.kind != PathSegment::Kind::Message && earlier.node == later.node &&
           earlier.lane == later.lane;
}

Path findCriticalPath(const Trace& trace, const WaitAnalysis& analysis) {
    Buffer<PathLink> links;
    Buffer<bool> isCriticalEvent(analysis.getEventIndex().size(), false);
    Buffer<bool> isCriticalNode(trace.tree.size(), false);
    const auto markCritical = [&](NodeId node) {
        if (node != noNode) {
            isCriticalNode[node] = true;
        }
    };
    for (Vertex vertex = analysis.getLastVertex(); vertex != noVertex; vertex = analysis.getLatestCause(vertex)) {
        const EventId event = analysis.getEventIndex().getEvent(vertex);
        isCriticalEvent[vertex] = true;
        markCritical(trace.getEventNode(event));
        const PathSegment segment =
            analysis.getLatestCause(vertex) == noVertex ? PathSegment{} : analysis.getIncomingSegment(vertex);
        if (segment.from == segment.to) {
            continue;
        }
        markCritical(segment.node);
        if (!links.empty() && canMergeSegments(segment, links.back().segment)) {
            links.back().segment.from = segment.from;
        } else {
            links.push_back({segment, event});
        }
    }
    std::ranges::reverse(links);
    const double length = links.empty() ? 0 : computeElapsed(links[0].segment.from, links.back().segment.to);
    return {std::move(links), std::move(isCriticalEvent), std::move(isCriticalNode), length};
}

std::string_view getSegmentKindName(PathSegment::Kind kind) {
    constexpr std::array<std::string_view, 4> names{"work", "message", "wait", "idle"};
    return names.at(static_cast<std::size_t>(kind));
}

double getSegmentDuration(const PathSegment& segment) {
    return computeElapsed(segment.from, segment.to);
}

Table makePathTable(const Trace& trace, const Path& path) {
    const auto getCell = [trace, path](std::size_t row, std::size_t column) -> Value {
        const auto& [segment, event] = path.links[row];
        switch (column) {
        case 0: return getSegmentKindName(segment.kind);
        case 1: return segment.node == noNode ? Value() : Value(segment.node);
        case 2: return segment.lane == noLane ? Value() : Value(segment.lane);
        case 3: return segment.from;
        case 4: return getSegmentDuration(segment);
        case 5: return 100 * getSegmentDuration(segment) / path.length;
        default: return trace.hasFlag(event, EventFlag::hidden) ? Value() : Value(event.bits());
        }
    };
    return {{makeColumn("kind", ColumnType::String), makeReferenceColumn("node", TableColumn::Role::Node),
             makeReferenceColumn("lane", TableColumn::Role::Lane),
             makeColumn("start", ColumnType::Timestamp, trace.timeUnit),
             makeColumn("duration", ColumnType::Duration, trace.timeUnit), makeColumn("share", ColumnType::Double, "%"),
             makeReferenceColumn("event", TableColumn::Role::Event)},
            path.links.size(),
            getCell};
}

Table makeLoadTable(const Trace& trace, const Path& path, const WorkDistribution& work, double runLength) {
    std::vector<double> criticalWorkByLane(trace.lanes.size());
    for (const PathLink& link : path.links) {
        if (link.segment.kind == PathSegment::Kind::Work && link.segment.lane != noLane) {
            criticalWorkByLane[link.segment.lane] += getSegmentDuration(link.segment);
        }
    }
    std::vector<Value::List> rows;
    rows.reserve(trace.lanes.size());
    for (LaneId lane = 0; lane < trace.lanes.size(); ++lane) {
        if (isEventLane(trace.lanes[lane])) {
            rows.push_back({lane, work.byLane[lane], work.byLane[lane] / runLength, criticalWorkByLane[lane]});
        }
    }
    return Table::of({makeReferenceColumn("lane", TableColumn::Role::Lane),
                      makeColumn("work", ColumnType::Duration, trace.timeUnit), makeColumn("load", ColumnType::Double),
                      makeColumn("critical", ColumnType::Duration, trace.timeUnit)},
                     std::move(rows));
}

Table makeParallelismTable(const Trace& trace, const WorkDistribution& work, TimeSpan runInterval) {
    std::vector<Value::List> rows;
    for (std::size_t bin = 0; bin < work.byBin.size(); ++bin) {
        const auto start = static_cast<Time>(static_cast<std::uint64_t>(runInterval.first) + bin * work.binWidth);
        const Time end = bin + 1 == work.byBin.size() ? runInterval.last : start + static_cast<Time>(work.binWidth);
        rows.push_back({start, end, work.byBin[bin] / computeElapsed(start, end)});
    }
    return Table::of({makeColumn("start", ColumnType::Timestamp, trace.timeUnit),
                      makeColumn("end", ColumnType::Timestamp, trace.timeUnit),
                      makeColumn("parallelism", ColumnType::Double)},
                     std::move(rows));
}

void setTable(Trace& trace, std::string name, std::string title, bool inSummary, Table table) {
    std::erase_if(trace.tables, [&](const ExtraTable& existing) { return existing.name == name; });
    trace.tables.push_back({std::move(name), std::move(title), inSummary,
                            [table = std::move(table)](const Progress& /*progress*/) { return table; }});
}

void setCriticalColumns(Trace& trace, const Path& path) {
    std::erase_if(trace.columns, [](const ExtraColumn& column) { return column.name == "critical"; });
    ExtraColumn column{
        .name = "critical",
        .help = "Whether the node or event is on the critical path",
        .scale = ExtraColumn::Scale::Highlight,
        .value = [isCriticalNode = path.isCriticalNode](NodeId node) { return Value(isCriticalNode[node]); },
        .type = ColumnType::Boolean};
    if (!trace.tree.empty()) {
        trace.columns.push_back(column);
    }
    column.subject = ExtraColumn::Subject::Events;
    column.value = [index = EventIndex(trace), isCriticalEvent = path.isCriticalEvent](std::uint32_t bits) {
        const EventId event = EventId::fromBits(bits);
        return Value(index.contains(event) && isCriticalEvent[index.getVertex(event)]);
    };
    trace.columns.push_back(std::move(column));
}

class CriticalPath final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"critical-path", "Finds the chain of work and messages that determines the duration of the run"};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Canvas,
                 .title = "Find the critical path",
                 .requirement = MenuEntry::Requirement::Times}};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& /*settings*/,
                              const Progress& progress) const override {
        requireEvents(trace);
        const WaitAnalysis analysis(trace, progress);
        if (analysis.getRunInterval().last <= analysis.getRunInterval().first) {
            throw Error("all events have the same timestamp, so the run has zero duration");
        }
        if (analysis.getLastVertex() == noVertex) {
            throw Error(
                "no event has a cause, so there is no path; the trace needs messages, spans or a lane with two events");
        }
        Path path;
        WorkDistribution work;
        double span = 0;
        parallelInvoke({[&] { work = computeWorkDistribution(trace, analysis); },
                        [&] { span = analysis.computeSpan(); }, [&] { path = findCriticalPath(trace, analysis); }});
        const double parallelism = span > 0 ? work.total / span : 0;

        Trace result = trace;
        setCriticalColumns(result, path);
        setTable(result, "critical-path", "Critical path", true, makePathTable(trace, path));
        setTable(result, "load", "Load by lane", true,
                 makeLoadTable(trace, path, work,
                               computeElapsed(analysis.getRunInterval().first, analysis.getRunInterval().last)));
        setTable(result, "parallelism", "Parallelism over time", false,
                 makeParallelismTable(trace, work, analysis.getRunInterval()));
        assignValue(
            result.details, "critical_path",
            Value::Map{{"length", path.length},
                       {"links", path.links.size()},
                       {"work", work.total},
                       {"span", span},
                       {"parallelism", parallelism},
                       {detailUnitsKey,
                        Value::Map{{"length", trace.timeUnit}, {"work", trace.timeUnit}, {"span", trace.timeUnit}}}});
        result.notes.push_back(
            {Note::Level::Info,
             fmt::format(
                 "The critical path takes {} in {}. Work of {} over a span of {} allows a parallelism of {:.1f}.",
                 formatQuantity(path.length, trace.timeUnit), formatCount(path.links.size(), "link"),
                 formatQuantity(work.total, trace.timeUnit), formatQuantity(span, trace.timeUnit), parallelism)});
        const TimeSpan visibleInterval = computeVisibleTimeSpan(trace, trace.time);
        if (const double visibleDuration = computeElapsed(visibleInterval.first, visibleInterval.last);
            path.length < minPathCoverage * visibleDuration) {
            result.notes.push_back(
                {Note::Level::Warning, fmt::format("The critical path covers only {} of {}: the trace records no cause "
                                                   "for its first event.",
                                                   formatQuantity(path.length, trace.timeUnit),
                                                   formatQuantity(visibleDuration, trace.timeUnit))});
        }
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::CriticalPath);

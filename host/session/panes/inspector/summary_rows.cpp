#include "session/panes/inspector/summary_rows.hpp"

#include "session/panes/inspector/common_rows.hpp"
#include "tables/cells.hpp"
#include "tables/details.hpp"
#include "tables/label_statistics.hpp"
#include "tables/lane_statistics.hpp"
#include "tables/summary.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t maxSampledFunctionCount = 5;

TraceSummary::Rows collectSummaryFields(const Trace& trace) {
    TraceSummary::Rows fields = TraceSummary(trace).formatRows(TraceSummary::Style::Inspector);
    fields.insert(fields.begin(),
                  {{"name", escapeControlCharacters(trace.name)}, {"format", escapeControlCharacters(trace.format)}});
    for (const auto& [key, detail] : trace.details) {
        std::string text;
        for (const std::string& line : formatDetailLines(detail)) {
            if (text.size() < maxInspectorTextLength) {
                text += (text.empty() ? "" : "\n") + truncateText(line, maxInspectorTextLength / 2);
            }
        }
        if (!text.empty()) {
            fields.emplace_back(formatNameAsWords(key), text);
        }
    }
    return fields;
}

/// Lists the functions with the most self time in the flame charts of the lanes of `scope`.
std::vector<Row> buildTopSampledRows(const Trace& trace, Scope scope, const Progress& progress) {
    std::vector<bool> sampleLanes(trace.lanes.size());
    for (LaneId lane = 0; lane < trace.lanes.size(); ++lane) {
        sampleLanes[lane] = trace.lanes[lane].kind == LaneKind::Samples &&
                            (scope.containsLane(lane) || scope.containsLane(trace.lanes[lane].parent));
    }
    if (std::ranges::count(sampleLanes, true) == 0) {
        return {};
    }
    scope.lanes = std::move(sampleLanes);
    Buffer<LabelStatistics> labels = computeLabelStatistics(trace, scope, progress);
    std::ranges::stable_sort(labels, std::greater(), &LabelStatistics::selfValue);
    std::vector<Row> rows;
    for (const LabelStatistics& statistics :
         std::span(labels).first(std::min(labels.size(), maxSampledFunctionCount))) {
        if (statistics.selfValue > 0) {
            const std::string_view label = trace.strings[statistics.label];
            rows.push_back({.cells = {formatEscapedQuantity(statistics.selfValue, trace.valueUnit), formatLabel(label)},
                            .paneLink = Pane::Function,
                            .label = std::string(label)});
        }
    }
    if (!rows.empty()) {
        rows.insert(rows.begin(), makeHeadingRow("Sampled functions, by self time"));
    }
    return rows;
}

} // namespace

std::vector<Row> buildNoteRows(const Trace& trace) {
    std::vector<Row> rows;
    if (!trace.notes.empty()) {
        rows.push_back(makeHeadingRow("Notes"));
    }
    for (const Note& note : std::span(trace.notes).first(std::min(trace.notes.size(), maxInspectorListSize))) {
        rows.push_back({.cells = {truncateText(note.text, maxInspectorTextLength)},
                        .style = note.level == Note::Level::Warning ? Row::Style::Warning : Row::Style::Plain});
    }
    return rows;
}

std::vector<Row> buildRunSummaryRows(const std::vector<DocumentView>& views) {
    const bool areTwoRuns = views.front().stageOutputs.front() != views.back().stageOutputs.front();
    const TraceSummary::Rows first = collectSummaryFields(views.front().getTrace());
    const TraceSummary::Rows second = areTwoRuns ? collectSummaryFields(views.back().getTrace()) : TraceSummary::Rows();
    std::vector<Row> rows = buildNoteRows(views.front().getTrace());
    rows.push_back(makeHeadingRow(areTwoRuns ? "Both runs" : "Run summary"));
    for (const auto& [name, text] : first) {
        Row& row = rows.emplace_back(makePropertyRow(name, text));
        if (areTwoRuns) {
            const auto other = std::ranges::find(second, name, &TraceSummary::Rows::value_type::first);
            row.cells.push_back(other == second.end() ? "" : other->second);
        }
    }
    return rows;
}

std::vector<Row> buildRangeSummaryRows(const FrameComposer& composer, const Scope& scope, const Progress& progress) {
    const Trace& trace = composer.getTrace();
    std::vector<Row> rows{makeHeadingRow("Selected range")};
    if (scope.from != Scope::minTime && scope.to != never) {
        rows.push_back(makePropertyRow("start", formatExactTime(composer, scope.from)));
        rows.push_back(makePropertyRow("end", formatExactTime(composer, scope.to)));
    }
    TraceSummary::Rows fields = TraceSummary(trace, scope).formatRows(TraceSummary::Style::Inspector);
    // Timings come first.
    for (const char* const timingName : {"cpu", "total", "duration"}) {
        std::ranges::stable_partition(fields, [&](const auto& field) { return field.first == timingName; });
    }
    for (const auto& [name, text] : fields) {
        rows.push_back(makePropertyRow(name, text));
    }
    appendRows(rows, buildTopSampledRows(trace, scope, progress));
    return rows;
}

std::vector<Row> buildSampledFunctionRows(const Trace& trace, NodeId node, const Progress& progress) {
    const LaneId lane = trace.nodes.lane.valueOr(node, noLane);
    if (lane == noLane || !trace.hasNodeTimes() || trace.hasFlag(node, NodeFlag::sampled)) {
        return {};
    }
    Scope scope{trace.time.starts[node], trace.time.ends[node], std::vector<bool>(trace.lanes.size())};
    scope.lanes[lane] = true;
    return buildTopSampledRows(trace, std::move(scope), progress);
}

std::vector<Row> buildLaneRows(const Trace& trace, LaneId lane, const Progress& progress) {
    const LaneStatistics statistics = computeLaneStatistics(trace, {}, progress)[lane];
    std::vector<Row> rows{makeHeadingRow("Lane " + truncateText(trace.lanes[lane].name, maxInspectorTextLength)),
                          makePropertyRow("nodes", formatCount(statistics.nodeCount)),
                          makePropertyRow("self", formatEscapedQuantity(statistics.selfValue, trace.valueUnit))};
    if (!std::isnan(statistics.cpuTime)) {
        rows.push_back(makePropertyRow("CPU time", formatEscapedQuantity(statistics.cpuTime, trace.timeUnit)));
    }
    appendRows(rows, {makePropertyRow("events", formatCount(statistics.eventCount)),
                      makePropertyRow("sent", formatCount(statistics.sentCount)),
                      makePropertyRow("received", formatCount(statistics.receivedCount))});
    return rows;
}

} // namespace orrery

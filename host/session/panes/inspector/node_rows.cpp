#include "session/panes/inspector/node_rows.hpp"

#include "session/panes/inspector/argument_rows.hpp"
#include "session/panes/inspector/common_rows.hpp"
#include "session/panes/inspector/variable_rows.hpp"
#include "session/selection/source_location.hpp"
#include "tables/cells.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>
#include <orrery/table/node_clipping.hpp>

#include <fmt/core.h>

#include <cmath>

namespace orrery {
namespace {

constexpr std::uint32_t maxListedAncestors = 40;

Row makeValueRow(const Trace& trace, std::string name, double value) {
    return makePropertyRow(std::move(name), formatValueWithPercent(trace, value, "  "));
}

void appendValueRows(std::vector<Row>& rows, const Trace& trace, NodeId node) {
    rows.push_back(makeValueRow(trace, "total", trace.nodes.value[node]));
    rows.push_back(makeValueRow(trace, "self", trace.getSelfValue(node)));
}

void appendTimingRows(std::vector<Row>& rows, const FrameComposer& composer, NodeId node) {
    const Trace& trace = composer.getTrace();
    const bool isOpen = hasNeverEnded(trace, node);
    rows.push_back(makePropertyRow("start", formatExactTime(composer, trace.at.starts[node])));
    rows.push_back(makePropertyRow("end", isOpen ? "never" : formatExactTime(composer, trace.at.ends[node])));
    if (!isOpen && isSlice(trace, node)) {
        rows.push_back(makeValueRow(trace, "duration", trace.nodes.value[node]));
        rows.push_back(makeValueRow(trace, "self", trace.getSelfValue(node)));
        return;
    }
    if (!isOpen) {
        rows.push_back(makePropertyRow("duration", formatNodeField(trace, NodeField::Duration, node)));
    }
    appendValueRows(rows, trace, node);
}

/// Appends text such as "211 ms of 1.37 s  (15.4%)".
void appendCpuTimeRow(std::vector<Row>& rows, const Trace& trace, NodeId node) {
    const double cpuTime = trace.nodes.cpuTime.valueOr(node, std::nan(""));
    if (std::isnan(cpuTime)) {
        return;
    }
    const double mergedWallTime = trace.valueUnit == trace.timeUnit ? trace.nodes.value[node] : 0;
    const double wallTime =
        trace.hasNodeTimes() ? computeElapsed(trace.time.starts[node], trace.time.ends[node]) : mergedWallTime;
    std::string text = formatEscapedQuantity(cpuTime, trace.timeUnit);
    if (wallTime > 0) {
        text += fmt::format(" of {}  ({})", formatEscapedQuantity(wallTime, trace.timeUnit),
                            formatPercentage(cpuTime / wallTime));
    }
    rows.push_back(makePropertyRow("CPU time", std::move(text)));
}

void appendPaneLinkRows(std::vector<Row>& rows, const Trace& trace, NodeId node) {
    if (const std::optional<SourceLocation> location = findNodeSourceLocation(trace, node)) {
        rows.push_back(
            {.cells = {"source", truncateText(location->file, maxInspectorTextLength) + location->formatLineSuffix()},
             .paneLink = Pane::Source});
    }
    if (!trace.hasFlag(node, NodeFlag::synthetic) && getBytesPerUnit(trace.valueUnit) == 0) {
        rows.push_back({.cells = {"function", "callers and callees"}, .paneLink = Pane::Function});
    }
}

void appendTreeRows(std::vector<Row>& rows, const Tree& tree, NodeId node) {
    const std::uint32_t depth = tree.getIndex().getDepth(node);
    rows.push_back(makeHeadingRow("Tree"));
    rows.push_back(makePropertyRow("depth", formatCount(depth)));
    if (!tree.isLeaf(node)) {
        const NodeRange subtree = tree.getSubtree(node);
        rows.push_back(
            makePropertyRow("children", formatCount(tree.getIndex().getLevelNodes(depth + 1, subtree).size())));
        rows.push_back(makePropertyRow("descendants", formatCount(subtree.size() - 1)));
    }
}

} // namespace

std::vector<Row> buildNodeRows(const FrameComposer& composer, NodeId node, Time time, std::size_t viewIndex) {
    const Trace& trace = composer.getTrace();
    std::vector<Row> rows{makeHeadingRow(formatLabel(trace.getLabel(node)))};
    if (trace.hasFlag(node, NodeFlag::error)) {
        rows.push_back({.cells = {"state", "failed"}, .style = Row::Style::Warning});
    }
    if (trace.hasNodeTimes()) {
        appendTimingRows(rows, composer, node);
    } else {
        appendValueRows(rows, trace, node);
    }
    appendCpuTimeRow(rows, trace, node);
    // Tables and the command line use recorded times.
    if (trace.hasNodeTimes() &&
        (composer.getTimeSpan().first != 0 || trace.at.starts[node] != trace.time.starts[node])) {
        rows.push_back(makePropertyRow("recorded start", formatTimestamp(trace.time.starts[node], trace.timeUnit)));
    }
    appendLaneRow(rows, trace, trace.nodes.lane.valueOr(node, noLane), viewIndex);
    appendExtraColumnRows(rows, composer, ExtraColumn::Subject::Nodes, node, time);
    appendPaneLinkRows(rows, trace, node);
    appendRows(rows, buildNodeVariableRows(composer, node, time));
    appendRows(rows, buildArgumentRows(trace, EventId::startOf(node)));
    return rows;
}

std::vector<Row> buildOtherRunRows(const std::vector<DocumentView>& views, const Selection& selection) {
    if (selection.node == noNode || views.front().stageOutputs.front() == views.back().stageOutputs.front()) {
        return {};
    }
    const DocumentView& selectedView = views[selection.viewIndex];
    const DocumentView& otherView = views[1 - selection.viewIndex];
    const NodeId node = mapNodeBetweenViews(otherView.stageOutputs, selectedView.stageOutputs, selection.node);
    const bool hasSameDepth = node != noNode && otherView.getTrace().tree.getIndex().getDepth(node) ==
                                                    selectedView.getTrace().tree.getIndex().getDepth(selection.node);
    std::vector<Row> rows{makeHeadingRow("In " + truncateText(otherView.getTrace().name, maxInspectorNameLength))};
    if (hasSameDepth) {
        appendValueRows(rows, otherView.getTrace(), node);
    } else {
        rows.push_back(makeMutedRow("No matching node."));
    }
    return rows;
}

std::vector<Row> buildTreePositionRows(const FrameComposer& composer, NodeId node, Time time, std::size_t viewIndex) {
    const Tree& tree = composer.getTrace().tree;
    const std::uint32_t depth = tree.getIndex().getDepth(node);
    std::vector<Row> rows;
    appendTreeRows(rows, tree, node);
    if (depth > 0) {
        rows.push_back(makeHeadingRow("Path"));
    }
    const std::uint32_t listedCount = std::min(depth, maxListedAncestors);
    for (std::uint32_t distance = 1; distance <= listedCount; ++distance) {
        node = tree.parent(node);
        rows.push_back({.cells = {"depth " + formatCount(depth - distance), composer.getNodeName(node, time)},
                        .link = Selection{.node = node, .viewIndex = viewIndex}});
    }
    if (listedCount < depth) {
        rows.push_back(makeOverflowRow(depth - listedCount));
    }
    return rows;
}

} // namespace orrery

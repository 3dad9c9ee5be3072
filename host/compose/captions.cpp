#include "compose/captions.hpp"

#include "tables/cells.hpp"
#include "tables/hidden_content.hpp"
#include "tables/statistics.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/node_state_index.hpp>
#include <orrery/model/tree_index.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t maxNameLength = 80;
/// A tooltip omits the self value of a node with more children, which would take longer than a frame to sum.
constexpr std::size_t maxSummedChildCount = 100'000;

void appendPart(std::string& line, const std::string& part) {
    line += (line.empty() ? "" : "  ·  ") + part;
}

} // namespace

bool hasNodeCountValues(const Trace& trace) {
    const NodeId lastNode = trace.tree.size() - 1;
    const double uncounted = trace.tree.size() - trace.nodes.value[0];
    return trace.nodes.value[lastNode] == 1 && uncounted == (trace.hasFlag(NodeId{0}, NodeFlag::synthetic) ? 1 : 0);
}

std::string CaptionFormatter::formatSummary(const Scope& scope, const Visibility& visibility, bool countsEvents) const {
    std::string line;
    if (trace_.tree.empty() || countsEvents) {
        appendPart(line, formatCount(countEvents(trace_, scope), "event"));
    } else {
        const TreeIndex& index = trace_.tree.getIndex();
        const NodeId root = scope.root;
        const NodeRange nodes = scope.getSubtree(trace_);
        appendPart(line, formatCount(nodes.size(), "node"));
        appendPart(line, "height " + formatCount(index.getDepth(index.findDeepestNode(nodes)) - index.getDepth(root)));
        if (!hasNodeCountValues(trace_)) {
            appendPart(line, formatNodeField(trace_, NodeField::Total, root) + " total");
        }
        if (changeColumn_ != nullptr) {
            appendPart(line, "change " + formatAmount(root));
        }
    }
    if (countEventLanes(trace_) > 1) {
        appendPart(line, formatCount(visibility.visibleLaneCount, "lane"));
    }
    if (timeSpan_.last > timeSpan_.first) {
        appendPart(line, "duration " + formatEscapedQuantity(static_cast<double>(timeSpan_.last - timeSpan_.first),
                                                             getAnimationTimeUnit(trace_)));
    }
    return line;
}

std::string CaptionFormatter::formatWarnings(const Visibility& visibility) const {
    const std::string hidden = describeHiddenContent(trace_, visibility);
    std::string line = hidden.empty() ? "" : "Hidden: " + hidden + '.';
    for (const Note& note : trace_.notes) {
        if (note.level == Note::Level::Warning) {
            appendPart(line, truncateText(note.text, 300));
        }
    }
    return line;
}

std::string CaptionFormatter::formatTime(Time time, double resolution) const {
    time = time == never ? timeSpan_.last : time;
    std::string unit = getAnimationTimeUnit(trace_);
    if (getSecondsPerUnit(unit) != 0) {
        return formatQuantity(static_cast<double>(time - timeSpan_.first), unit, resolution);
    }
    if (unit.ends_with('s')) {
        unit.pop_back();
    }
    return fmt::format("{} {}", unit.empty() ? "time" : escapeControlCharacters(unit), time);
}

std::string CaptionFormatter::formatAmount(NodeId node) const {
    if (trace_.hasFlag(node, NodeFlag::weightless) && trace_.hasNodeTimes()) {
        return formatNodeField(trace_, NodeField::Duration, node);
    }
    if (changeColumn_ != nullptr) {
        return formatChange(changeColumn_->value(node).real(), changeColumn_->unit);
    }
    return hasNodeCountValues(trace_) ? "" : formatNodeField(trace_, NodeField::Total, node);
}

std::string CaptionFormatter::describeTotal(std::span<const NodeRange> ranges) const {
    double total = 0;
    double change = 0;
    for (const NodeRange range : ranges) {
        for (NodeId node = range.first; node < range.last; node = trace_.tree.getSubtreeEnd(node)) {
            if (trace_.tree.getSubtreeEnd(node) <= range.last) {
                total += trace_.nodes.value[node];
                change += changeColumn_ == nullptr ? 0 : changeColumn_->value(node).real();
            }
        }
    }
    if (changeColumn_ == nullptr) {
        return formatValueWithPercent(trace_, total);
    }
    const std::string& unit = changeColumn_->unit;
    if (unit != trace_.valueUnit) {
        return formatChange(change, unit) + "  ·  now " + formatValueWithPercent(trace_, total);
    }
    const auto formatSide = [&](double amount) {
        return escapeControlCharacters(formatQuantity(amount, unit, std::abs(change)));
    };
    return fmt::format("{}  ·  from {} to {}", formatChange(change, unit), formatSide(total - change),
                       formatSide(total));
}

std::string CaptionFormatter::describeValues(NodeId node) const {
    if (trace_.hasFlag(node, NodeFlag::weightless) && trace_.hasNodeTimes()) {
        return formatNodeField(trace_, NodeField::Duration, node) + ", not counted in totals";
    }
    const NodeRange subtree = trace_.tree.getSubtree(node);
    std::string line = describeTotal({&subtree, 1});
    const TreeIndex& index = trace_.tree.getIndex();
    const std::size_t childCount = index.getLevelNodes(index.getDepth(node) + 1, subtree).size();
    if (childCount > 0 && childCount <= maxSummedChildCount && changeColumn_ == nullptr &&
        !hasNodeCountValues(trace_)) {
        appendPart(line, "self " + formatNodeField(trace_, NodeField::Self, node));
    }
    return line;
}

void CaptionFormatter::describeTimes(NodeId node, Lines& lines) const {
    const double duration = computeElapsed(trace_.time.starts[node], trace_.time.ends[node]);
    const std::string durationText = formatEscapedQuantity(duration, trace_.timeUnit);
    const bool isUnfinished = hasNeverEnded(trace_, node);
    if (const double cpuTime = trace_.nodes.cpuTime.valueOr(node, std::nan("")); !std::isnan(cpuTime)) {
        lines.push_back("wall " + durationText + "  ·  CPU " + formatEscapedQuantity(cpuTime, trace_.timeUnit) +
                        (duration > 0 ? " (" + formatPercentage(cpuTime / duration) + ')' : ""));
    } else if (!isUnfinished && !lines.back().starts_with(durationText)) {
        // The total on the previous line is usually the duration already.
        lines.push_back("duration " + durationText);
    }
    const Time start = trace_.at.starts[node];
    const Time end = trace_.at.ends[node];
    // The difference of the printed times has two significant digits.
    const double resolution = std::max(1.0, computeElapsed(start, end) / 10);
    if (isUnfinished) {
        lines.push_back("from " + formatTime(start, resolution) + ", never ends");
    } else if (start == end) {
        lines.push_back("at " + formatTime(start, resolution));
    } else {
        lines.push_back("from " + formatTime(start, resolution) + " to " + formatTime(end, resolution));
    }
}

void CaptionFormatter::describeNode(NodeId node, Time now, Lines& lines) const {
    lines.push_back(describeValues(node));
    if (trace_.hasNodeTimes()) {
        describeTimes(node, lines);
    }
    lines.push_back("depth " + formatNodeField(trace_, NodeField::Depth, node));
    if (const LaneId lane = trace_.nodes.lane.valueOr(node, noLane); lane != noLane) {
        appendPart(lines.back(), "lane " + truncateText(trace_.lanes[lane].name, maxNameLength));
    }
    if (stateIndex_.countSuspended({node, node + 1}, now) > 0) {
        for (const Suspension& suspension : stateIndex_.listSuspensions(node)) {
            const StringId cause = trace_.instants.label.valueOr(suspension.event.row(), 0);
            if (cause != 0 && suspension.start <= now && (now < suspension.end || suspension.end == never)) {
                lines.push_back("waits for " + truncateText(trace_.strings[cause], maxNameLength));
            }
        }
    }
}

void CaptionFormatter::describeFoldContent(const FoldContent& content, bool includesDescendants, Lines& lines) const {
    const Field labels = resolveField(trace_, 0, "label");
    const std::string memberFractions = formatFractions(labels, content.members);
    lines.push_back(memberFractions);
    if (includesDescendants && !content.selfWeights.empty()) {
        if (const std::string fractions = formatFractions(labels, content.selfWeights); fractions != memberFractions) {
            lines.push_back("self: " + fractions);
        }
    }
    const Field& field = *content.colorField;
    if (field.scale == ExtraColumn::Scale::Category && field.name != labels.name) {
        lines.push_back(escapeControlCharacters(field.name) + ": " + formatFractions(field, content.members));
    } else if (const std::optional<double> mean = summarizeFold(field, content.members).mean) {
        lines.push_back(escapeControlCharacters(field.name) + ": weighted mean " + field.formatNumber(*mean));
    }
}

void CaptionFormatter::describeFold(const Mark& fold, const std::vector<NodeRange>& ranges, const FoldContent& content,
                                    bool showsTime, Lines& lines) const {
    const TreeIndex& index = trace_.tree.getIndex();
    const bool hasMembers = !content.members.empty();
    const NodeId first = hasMembers ? content.members.front().node : ranges.front().first;
    // If the scene shows time, descendants have their own rows, and the mark's ranges may omit members.
    const bool includesDescendants = !showsTime || !hasMembers;
    lines.front() = formatCount(includesDescendants ? fold.counts.nodeCount : fold.members.count, "node");
    const NodeId parent = trace_.tree.parent(first);
    if (parent != noNode && (!hasMembers || parent == trace_.tree.parent(content.members.back().node))) {
        lines.front() += " under " + truncateText(trace_.getLabel(parent), maxNameLength);
    }
    const double totalWeight = sumWeights(content.members);
    std::uint32_t maxDepth = index.getDepth(first);
    if (includesDescendants) {
        lines.push_back(describeTotal(ranges));
        for (const NodeRange range : ranges) {
            maxDepth = std::max(maxDepth, index.getDepth(index.findDeepestNode(range)));
        }
    } else {
        lines.push_back(formatEscapedQuantity(totalWeight, getAnimationTimeUnit(trace_)));
    }
    if (hasMembers) {
        describeFoldContent(content, includesDescendants, lines);
    }
    lines.push_back(maxDepth == index.getDepth(first)
                        ? "depth " + formatCount(maxDepth)
                        : "depths " + formatCount(index.getDepth(first)) + " to " + formatCount(maxDepth));
    if (const std::string weightName = showsTime ? "time" : content.weightName; hasMembers && !weightName.empty()) {
        appendPart(lines.back(), fmt::format("fractions by {}", totalWeight > 0 ? weightName : "count"));
    }
}

void CaptionFormatter::describeEvent(EventId event, Lines& lines) const {
    std::string line =
        fmt::format("{} at {}", getEventKindName(trace_.getEventKind(event)), formatTime(trace_.at[event], 1));
    if (trace_.getEventLane(event) != noLane) {
        appendPart(line, "lane " + truncateText(trace_.lanes[trace_.getEventLane(event)].name, maxNameLength));
    }
    lines.push_back(line);
    for (const Membership& member :
         trace_.getMemberships(event).first(std::min<std::size_t>(3, trace_.getMemberships(event).size()))) {
        lines.push_back("in " + truncateText(trace_.groups[member.group].name, maxNameLength));
    }
    if (trace_.hasFlag(event, EventFlag::dropped)) {
        lines.emplace_back("dropped: it contradicts the perspective");
    } else if (trace_.hasFlag(event, EventFlag::moved)) {
        lines.emplace_back("moved from its recorded position");
    }
}

std::vector<std::string> CaptionFormatter::describeMark(const Scene& scene, MarkId mark, const std::string& name,
                                                        Time now, const FoldContent& content) const {
    const Mark& describedMark = scene.marks[mark];
    const MarkCounts& counts = describedMark.counts;
    std::vector<NodeRange> ranges;
    for (const MarkRange& markRange : scene.markRanges) {
        if (markRange.mark == mark) {
            ranges.push_back(markRange.nodes);
        }
    }
    Lines lines{name.empty() ? "(no name)" : name};
    if (describedMark.kind == Mark::Kind::Fold && (!ranges.empty() || !content.members.empty())) {
        describeFold(describedMark, ranges, content, scene.showsTime, lines);
    } else if (describedMark.kind == Mark::Kind::Event && describedMark.event != noEvent) {
        describeEvent(describedMark.event, lines);
    } else if (describedMark.node != noNode) {
        describeNode(describedMark.node, now, lines);
    }
    const auto addCount = [&](std::uint32_t count, const char* suffix) {
        if (count > 0) {
            lines.push_back(formatCount(count) + suffix);
        }
    };
    addCount(describedMark.kind == Mark::Kind::Node && counts.nodeCount > 1 ? counts.nodeCount - 1 : 0,
             " more folded into it");
    addCount(describedMark.eventCount > 1 ? describedMark.eventCount - 1 : 0, " more events here");
    addCount(counts.nodeCount > 1 ? counts.nodeCount - counts.startedCount : 0, " not started yet");
    addCount(counts.suspendedCount, " suspended");
    addCount(counts.errorCount, " failed");
    addCount(counts.matchCount, " matching");
    return lines;
}

} // namespace orrery

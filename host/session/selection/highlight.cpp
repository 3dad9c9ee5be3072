#include "session/selection/highlight.hpp"

#include "compose/frame_composer.hpp"
#include "view/column_roles.hpp"

#include <orrery/base/progress.hpp>

namespace orrery {
namespace {

Column<NodeId> findNodesInGroup(const Trace& trace, const std::string& name) {
    std::vector<bool> isMatchingGroup(trace.groups.size());
    for (GroupId group = 0; group < isMatchingGroup.size(); ++group) {
        const GroupId parent = trace.groups[group].parent;
        isMatchingGroup[group] = trace.groups[group].name == name || (parent != noGroup && isMatchingGroup[parent]);
    }
    std::vector<bool> isMember(trace.tree.size());
    for (const Membership& member : trace.members) {
        if (isMatchingGroup[member.group] && trace.getEventNode(member.event) != noNode) {
            isMember[trace.getEventNode(member.event)] = true;
        }
    }
    return filterNodes(trace, [&](NodeId node) { return isMember[node]; });
}

Column<NodeId> findNodesAtLine(const Trace& trace, const SourceLocation& location, const Progress& progress) {
    constexpr NodeId nodesPerCheck = 1U << 16U;
    const ExtraColumn* const lineColumn = findNodeColumn(trace, ExtraColumn::Role::SourceLine);
    return filterNodes(trace, [&](NodeId node) {
        if (node % nodesPerCheck == 0) {
            progress.check();
        }
        // Lines are cheaper to compare than files.
        return lineColumn != nullptr && lineColumn->value(node).real() == location.line &&
               findNodeSourceLocation(trace, node) == location;
    });
}

} // namespace

SearchMatches findHighlightMatches(const FrameComposer& composer, const Highlight& highlight,
                                   const Progress& progress) {
    const Trace& trace = composer.getTrace();
    switch (highlight.mode) {
    case Highlight::Mode::Text: return searchTrace(composer, highlight.text, SearchMode::Text, progress);
    case Highlight::Mode::Regex: return searchTrace(composer, highlight.text, SearchMode::Regex, progress);
    case Highlight::Mode::Label:
        return {filterNodes(trace, [&, label = trace.strings.find(highlight.text)](NodeId node) {
            return trace.nodes.label[node] == label;
        })};
    case Highlight::Mode::Lane:
        return {filterNodes(trace, [&](NodeId node) {
            const LaneId lane = trace.nodes.lane.valueOr(node, noLane);
            return lane != noLane && trace.lanes[lane].name == highlight.text;
        })};
    case Highlight::Mode::Group: return {findNodesInGroup(trace, highlight.text)};
    case Highlight::Mode::Variable: return searchVariable(trace, highlight.text, progress);
    case Highlight::Mode::SourceLine: return {findNodesAtLine(trace, highlight.location, progress)};
    }
    return {};
}

} // namespace orrery

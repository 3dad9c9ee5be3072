#include "session/panes/inspector/variable_rows.hpp"

#include "compose/recorded_time.hpp"
#include "compose/variables.hpp"
#include "session/panes/inspector/common_rows.hpp"
#include "tables/cells.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

/// The rows of the selected node follow, so a long list of uses keeps only its ends, and every binding.
constexpr std::size_t leadingUseCount = 4;
constexpr std::size_t trailingUseCount = 12;

/// `node` converts `time` to recorded time; it may be noNode.
std::string formatVariableValue(const FrameComposer& composer, const std::string& name, NodeId node, Time time) {
    const Trace& trace = composer.getTrace();
    const std::string value = trace.variables->formatValue(
        name, node == noNode ? time : convertToRecordedTime(trace, composer.getStateIndex(), node, time));
    return value.empty() ? "unbound" : truncateText(value, maxInspectorTextLength);
}

Row makeUseRow(const FrameComposer& composer, const VariableUse& use, Time time, std::size_t viewIndex) {
    // In the order of VariableUse::Kind.
    constexpr std::array phrases{"created by ", "passed to ", "bound by ", "awaited by "};
    const Trace& trace = composer.getTrace();
    const std::string phrase = phrases.at(static_cast<std::size_t>(use.kind));
    if (use.node == noNode) {
        return {.cells = {formatTimestamp(use.time, trace.timeUnit), phrase + "a node that is not shown"},
                .style = Row::Style::Muted};
    }
    const Time useTime = convertToAnimationTime(trace, composer.getStateIndex(), use.node, use.time);
    return {.cells = {formatExactTime(composer, useTime), phrase + composer.getNodeName(use.node, time)},
            .style = useTime > time ? Row::Style::Muted : Row::Style::Plain,
            .link = Selection{.node = use.node, .viewIndex = viewIndex}};
}

} // namespace

std::vector<Row> buildNodeVariableRows(const FrameComposer& composer, NodeId node, Time time) {
    const std::vector<std::string> names = listNodeVariables(composer.getTrace(), node);
    if (names.empty()) {
        return {};
    }
    std::vector<Row> rows{makeHeadingRow("Variables")};
    for (const std::string& name : std::span(names).first(std::min(names.size(), maxInspectorListSize))) {
        rows.push_back(
            {.cells = {truncateText(name, maxInspectorNameLength), formatVariableValue(composer, name, node, time)},
             .variableName = name});
    }
    return rows;
}

std::vector<Row> buildVariableRows(const FrameComposer& composer, const SearchMatches& matches, Time time,
                                   std::size_t viewIndex) {
    const Column<VariableUse>& uses = matches.variableUses;
    if (uses.empty()) {
        return {};
    }
    const VariableUse* const binding = std::ranges::find(uses, VariableUse::Kind::Bound, &VariableUse::kind);
    std::vector<Row> rows{
        makeHeadingRow("Variable " + truncateText(matches.variableName, maxInspectorNameLength)),
        makePropertyRow("value", formatVariableValue(composer, matches.variableName,
                                                     binding == uses.end() ? noNode : binding->node, time))};
    std::size_t omittedCount = 0;
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const bool isListed = index < leadingUseCount || index + trailingUseCount >= uses.size() ||
                              (uses[index].kind == VariableUse::Kind::Bound && rows.size() < maxInspectorListSize);
        if (!isListed) {
            ++omittedCount;
            continue;
        }
        if (omittedCount > 0) {
            rows.push_back(makeOverflowRow(std::exchange(omittedCount, 0)));
        }
        rows.push_back(makeUseRow(composer, uses[index], time, viewIndex));
    }
    return rows;
}

} // namespace orrery

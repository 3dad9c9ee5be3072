#include "session/panes/inspector/common_rows.hpp"

#include "compose/recorded_time.hpp"
#include "tables/cells.hpp"
#include "view/field.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

namespace orrery {
namespace {

std::string formatExtraValue(const Trace& trace, const ExtraColumn& column, const Value& value) {
    if (!value.isNumber()) {
        return truncateText(value.display(), maxInspectorTextLength);
    }
    return column.scale == ExtraColumn::Scale::Diverging
               ? formatChange(value.real(), column.unit)
               : formatCell(trace, {.name = column.name, .unit = column.unit, .type = column.type}, value);
}

} // namespace

Row makePropertyRow(std::string name, std::string text) {
    return {.cells = {std::move(name), std::move(text)}};
}

Row makeMutedRow(std::string text) {
    return {.cells = {std::move(text)}, .style = Row::Style::Muted};
}

Row makeOverflowRow(std::size_t omittedCount) {
    return {.cells = {"", "and " + formatCount(omittedCount) + " more"}, .style = Row::Style::Muted};
}

std::string formatExactTime(const FrameComposer& composer, Time time) {
    const Trace& trace = composer.getTrace();
    const double unit = trace.logicalTime ? 0 : getSecondsPerUnit(trace.timeUnit);
    const double seconds = static_cast<double>(time - composer.getTimeSpan().first) * unit;
    for (const auto& [name, size] : {std::pair("s", 1.0), {"ms", 1e-3}, {"µs", 1e-6}}) {
        if (unit > 0 && unit < size && seconds >= size) {
            return fmt::format("{:.12g} {}", seconds / size, name);
        }
    }
    return composer.formatTime(time);
}

void appendLaneRow(std::vector<Row>& rows, const Trace& trace, LaneId lane, std::size_t viewIndex) {
    if (lane != noLane) {
        rows.push_back({.cells = {"lane", truncateText(trace.lanes[lane].name, maxInspectorNameLength)},
                        .link = Selection{.lane = lane, .viewIndex = viewIndex}});
    }
}

void appendExtraColumnRows(std::vector<Row>& rows, const FrameComposer& composer, ExtraColumn::Subject subject,
                           std::uint32_t id, Time time) {
    const Trace& trace = composer.getTrace();
    for (const ExtraColumn& column : trace.columns) {
        const bool isListed =
            column.subject == subject && !isSourceColumn(column) && column.role != ExtraColumn::Role::LabelPriority;
        const Value value = isListed ? getValueAtTime(trace, composer.getStateIndex(), column, id, time) : Value();
        if (!value.isNull()) {
            rows.push_back(makePropertyRow(formatNameAsWords(column.name), formatExtraValue(trace, column, value)));
        }
    }
}

bool isSourceColumn(const ExtraColumn& column) {
    return column.role == ExtraColumn::Role::SourceFile || column.role == ExtraColumn::Role::SourceLine;
}

} // namespace orrery

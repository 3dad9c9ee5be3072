#pragma once

#include "compose/frame_composer.hpp"
#include "session/panes/list_model.hpp"

#include <vector>

// The parts that all sections of the inspector share. Sections may be built on any thread.
namespace orrery {

inline constexpr std::size_t maxInspectorTextLength = 600;
inline constexpr std::size_t maxInspectorNameLength = 80;
/// The limit for each list in the inspector.
inline constexpr std::size_t maxInspectorListSize = 200;

Row makePropertyRow(std::string name, std::string text);
Row makeMutedRow(std::string text);
/// Returns the row "and `omittedCount` more".
Row makeOverflowRow(std::size_t omittedCount);

/// Formats an animation time with the full precision of the trace's time unit, since two events may differ only beyond
/// the digits of a caption.
std::string formatExactTime(const FrameComposer& composer, Time time);

/// Appends a link to `lane` of the view `viewIndex`, unless it is noLane.
void appendLaneRow(std::vector<Row>& rows, const Trace& trace, LaneId lane, std::size_t viewIndex);
/// Appends the values of the extra columns at the animation time `time`, for a NodeId or EventId::bits(). Omits source
/// locations and label priorities.
void appendExtraColumnRows(std::vector<Row>& rows, const FrameComposer& composer, ExtraColumn::Subject subject,
                           std::uint32_t id, Time time = never);
/// Returns whether `column` has the role SourceFile or SourceLine.
bool isSourceColumn(const ExtraColumn& column);

} // namespace orrery

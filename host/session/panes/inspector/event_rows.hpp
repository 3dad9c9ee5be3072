#pragma once

#include "compose/frame_composer.hpp"
#include "session/panes/list_model.hpp"

#include <vector>

// Nodes are named as they were at the animation time `time`.
namespace orrery {

struct RelationRows {
    std::vector<Row> rows;
    /// The links that establish the relation.
    std::vector<Message> causalChain;
};

/// Returns the properties and the arguments of `event`, an instant.
std::vector<Row> buildEventRows(const FrameComposer& composer, EventId event, std::size_t viewIndex);

/// Returns the events of the selected node, or the selected event, each with the other endpoint of its messages. Scans
/// all instants and messages.
std::vector<Row> buildRelatedEventRows(const FrameComposer& composer, const Selection& selection, Time time);

/// Returns one row per link of `wakerChain`, the latest first.
std::vector<Row> buildWakerRows(const FrameComposer& composer, const std::vector<Message>& wakerChain, Time time,
                                std::size_t viewIndex);

std::vector<Row> buildGroupRows(const Trace& trace, GroupId group);

/// Returns the causal relation of the two selected groups.
RelationRows buildRelationRows(const FrameComposer& composer, const Selection& selection, const Progress& progress);

} // namespace orrery

#pragma once

#include <orrery/model/ids.hpp>
#include <orrery/scene/geometry.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// What the user has selected. If `event` belongs to a node, `node` is set too.
struct Selection {
    NodeId node = noNode;
    EventId event = noEvent;
    LaneId lane = noLane;
    /// One, or two to be compared.
    std::vector<GroupId> groups{};
    /// The view whose trace these ids belong to.
    std::size_t viewIndex = 0;

    [[nodiscard]] bool empty() const { return node == noNode && event == noEvent && lane == noLane && groups.empty(); }
    bool operator==(const Selection&) const = default;
};

/// What a context menu acts on.
struct MenuContext {
    /// If it has a node or an event, it is the session's selection.
    Selection selection{};
    /// Set for a row that aggregates all nodes with this label.
    std::optional<std::string> label{};
    /// Set for a click in the image of `selection.viewIndex`.
    std::optional<Point> position{};
    /// Set for a row that shows this attribute of the selected node.
    std::optional<std::string> attributeKey{};
};

} // namespace orrery

#pragma once

#include "compose/frame_composer.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace orrery {

/// The messages from one mark to another. It stores node ids, so it remains valid for other cameras.
struct MessageBundle {
    NodeId from = noNode;
    NodeId to = noNode;
    std::uint32_t messageCount = 0;
    Time firstSendTime = never;
    Time lastReceiveTime = std::numeric_limits<Time>::min();
    EventId representativeEvent = noEvent;
};

/// Only the largest bundles are kept, so that a million messages stay legible.
struct MessageBundles {
    /// Over the whole trace; shown at the end time.
    std::vector<MessageBundle> overall;
    /// Also split by time period, for the replay.
    std::vector<MessageBundle> byPeriod;
};

MessageBundles bundleMessages(const Trace& trace, TimeSpan timeSpan, const Scene& scene, MessageFilter filter,
                              NodeId selection, const Progress& progress);

/// Adds the bundles of `state` to `scene` as arrows between marks.
void addBundleArrows(const Trace& trace, TimeSpan timeSpan, const RenderState& state, const Rect& viewport,
                     Scene& scene);

/// Returns the position of the mark of `node` or, if that is out of view, of its nearest ancestor with a mark.
std::optional<Point> findNodePosition(const Tree& tree, const Scene& scene, NodeId node);

/// Sets the path of `arrow` and adds it, unless `from` or `to` is missing or both are outside `viewport`.
void addArrow(std::optional<Point> from, std::optional<Point> to, Arrow arrow, const Rect& viewport, Scene& scene);

} // namespace orrery

#pragma once

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/sort.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/table/scope.hpp>

#include <algorithm>
#include <span>

// What the stages of arrange() share.
namespace orrery::timeline {

inline constexpr TimeSpan emptyInterval{never, std::numeric_limits<Time>::min()};

inline void extendInterval(TimeSpan& span, TimeSpan other) {
    span = {std::min(span.first, other.first), std::max(span.last, other.last)};
}

/// If one endpoint of `node` is hidden, the interval collapses to the other.
inline TimeSpan getSpanInterval(const Trace& trace, NodeId node) {
    const Time start = trace.at.starts[node];
    const Time end = std::max(start, trace.at.ends[node]);
    return {trace.hasFlag(EventId::startOf(node), EventFlag::hidden) ? end : start,
            trace.hasFlag(EventId::endOf(node), EventFlag::hidden) ? start : end};
}

template <typename T, typename GetTime> void sortByTime(std::span<T> items, GetTime getTime) {
    if (!std::ranges::is_sorted(items, {}, getTime)) {
        const Buffer<T> unsorted(items);
        const Buffer<std::uint32_t> order =
            sortIndexes(items.size(), [&](std::uint32_t index) { return getTime(unsorted[index]); });
        std::ranges::transform(order, items.begin(), [&](std::uint32_t index) { return unsorted[index]; });
    }
}

template <typename Function> void forEachInParallel(std::size_t count, const Progress& progress, Function function) {
    parallelFor(count, (count / 64) + 1, [&](std::size_t first, std::size_t last) {
        progress.check();
        for (std::size_t index = first; index < last; ++index) {
            function(index);
        }
    });
}

/// The spans and events in the subtree of `root` that no transform has hidden.
struct VisibleEvents {
    const Trace& trace;
    NodeId root;

    [[nodiscard]] NodeRange getNodeRange() const {
        return trace.tree.empty() ? NodeRange{} : trace.tree.getSubtree(root);
    }

    [[nodiscard]] bool contains(EventId event) const {
        return !trace.hasFlag(event, EventFlag::hidden) && isInSubtree(trace, root, event);
    }

    template <typename Visit> void forEachSpan(Visit visit) const {
        const auto isVisibleEndpoint = [&](EventId endpoint) {
            return !isImplied(trace, endpoint) && contains(endpoint);
        };
        const NodeRange nodes = trace.hasNodeTimes() ? getNodeRange() : NodeRange{};
        for (NodeId node = nodes.first; node < nodes.last; ++node) {
            const EventId start = EventId::startOf(node);
            const EventId end = EventId::endOf(node);
            const bool isHidden =
                !(contains(start) && contains(end)) && !isVisibleEndpoint(start) && !isVisibleEndpoint(end);
            if (!isHidden && !trace.hasFlag(node, NodeFlag::synthetic)) {
                visit(node);
            }
        }
    }

    template <typename Visit> void forEachInstant(Visit visit) const {
        for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
            if (contains(EventId::instant(row))) {
                visit(EventId::instant(row));
            }
        }
    }

    /// Visits the events that an ordering transform has dropped or moved.
    template <typename Visit> void forEachDisplaced(Visit visit) const {
        if (trace.eventFlags.empty()) {
            return;
        }
        trace.forEachEvent([&](EventId event) {
            const bool isMoved = trace.hasFlag(event, EventFlag::moved) && contains(event);
            if (isMoved || (trace.hasFlag(event, EventFlag::dropped) && isInSubtree(trace, root, event))) {
                visit(event);
            }
        });
    }
};

} // namespace orrery::timeline

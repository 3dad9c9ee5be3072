#pragma once

#include <orrery/base/column.hpp>
#include <orrery/base/parallel.hpp>
#include <orrery/model/events.hpp>
#include <orrery/model/extras.hpp>
#include <orrery/model/ids.hpp>

#include <functional>
#include <span>
#include <vector>

namespace orrery {

struct Trace;

/// Returns the pre-order index of each node of the tree given by `parents`, which may be in any order. Siblings are
/// sorted by `keys`, unless that is empty, then by id. For a cycle, calls `throwCycleError`, which must throw, with a
/// node on it.
Buffer<NodeId> computePreOrderRanks(std::span<const NodeId> parents, std::span<const Time> keys,
                                    const std::function<void(NodeId)>& throwCycleError);

/// Returns the buffer whose element `newIds[node]` is `getValue(node)`. `newIds` must be a permutation, such as the
/// pre-order ranks. Calls `getValue` from several threads.
template <typename GetValue> auto scatterNodes(std::span<const NodeId> newIds, GetValue getValue) {
    auto values = Buffer<std::decay_t<decltype(getValue(NodeId{}))>>::uninitialized(newIds.size());
    parallelFor(newIds.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
        for (auto node = static_cast<NodeId>(first); node < last; ++node) {
            values[newIds[node]] = getValue(node);
        }
    });
    return values;
}

/// Returns the buffer whose element n is `values[rows[n]]`.
template <typename T> Buffer<T> gatherRows(std::span<const T> values, std::span<const std::uint32_t> rows) {
    auto gathered = Buffer<T>::uninitialized(rows.size());
    parallelFor(rows.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            gathered[index] = values[rows[index]];
        }
    });
    return gathered;
}

/// Replaces each of `ids` by `newIds[id]`. An id that is out of range, such as noNode or noLane, is unchanged.
void remapIds(std::span<std::uint32_t> ids, std::span<const std::uint32_t> newIds);
/// Like remapIds(), but returns a new column.
Column<std::uint32_t> remapIdColumn(const Column<std::uint32_t>& ids, std::span<const std::uint32_t> newIds);

/// Replaces the lanes of `trace` by `newLanes`, and each lane id in its stored columns and tables by `newIds[id]`,
/// which is noLane for a removed lane. A table column that refers to a removed lane becomes a column of lane names.
/// The parents in `newLanes` are old ids. A removed lane loses its counters and samples, and its children move up.
void remapLanes(Trace& trace, std::vector<Lane> newLanes, const Column<LaneId>& newIds);

/// Returns the start or end `event` with its node replaced by `newIds[node]`, or noEvent if that is noNode. Instants
/// and noEvent are returned unchanged.
inline EventId remapEvent(EventId event, std::span<const NodeId> newIds) {
    if (event.isInstant() || event == noEvent) {
        return event;
    }
    return newIds[event.row()] == noNode ? noEvent : EventId(event.source(), newIds[event.row()]);
}

/// Returns `members` sorted and without duplicates, as Trace::members requires.
Column<Membership> sortMembers(Buffer<Membership> members);

/// Returns `column` for a new tree whose node n had the id `oldIds[n]`. The value is null where that is noNode.
ExtraColumn remapColumn(ExtraColumn column, Column<NodeId> oldIds);

/// Returns `table` with its Node and Event cells remapped to a new tree whose node n had the id `oldIds[n]`. A row is
/// dropped if its first Node column refers to a removed node; any other cell that does becomes null.
ExtraTable remapTable(ExtraTable table, Column<NodeId> oldIds);

} // namespace orrery

#include <orrery/build/remapping.hpp>

#include "table_remapping.hpp"

#include <orrery/build/sample_remapping.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace orrery {
namespace {

/// Traverses depth-first from the root, which has good locality for most inputs. Nodes on or below a cycle get noNode.
Buffer<NodeId> computeRanksByTraversal(std::span<const NodeId> parents, std::span<const Time> keys) {
    const auto nodeCount = static_cast<NodeId>(parents.size());
    Buffer<NodeId> stack;
    Buffer<NodeId> firstChild(nodeCount + 2, 0);
    for (NodeId node = 0; node < nodeCount; ++node) {
        if (parents[node] == noNode) {
            stack.push_back(node);
        } else {
            ++firstChild[parents[node] + 2];
        }
    }
    std::partial_sum(firstChild.begin(), firstChild.end(), firstChild.begin());
    auto children = Buffer<NodeId>::uninitialized(nodeCount);
    for (NodeId node = 0; node < nodeCount; ++node) {
        if (parents[node] != noNode) {
            children[firstChild[parents[node] + 1]++] = node;
        }
    }
    const auto getChildren = [&](std::size_t node) {
        return std::span(children.data() + firstChild[node], children.data() + firstChild[node + 1]);
    };
    const auto isBefore = [&](NodeId a, NodeId b) { return keys[a] != keys[b] ? keys[a] < keys[b] : a < b; };
    parallelFor(keys.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
        for (std::size_t node = first; node < last; ++node) {
            if (!std::ranges::is_sorted(getChildren(node), isBefore)) {
                std::ranges::sort(getChildren(node), isBefore);
            }
        }
    });
    Buffer<NodeId> ranks(nodeCount, noNode);
    for (NodeId rank = 0; !stack.empty(); ++rank) {
        const std::span siblings = getChildren(stack.back());
        ranks[stack.back()] = rank;
        stack.pop_back();
        for (const NodeId child : std::views::reverse(siblings)) {
            stack.push_back(child);
        }
    }
    return ranks;
}

/// Requires that `node` and its ancestors have no rank. Overwrites `ranks` to mark visited nodes.
NodeId findNodeOnCycle(NodeId node, std::span<const NodeId> parents, Buffer<NodeId>& ranks) {
    for (; ranks[node] == noNode; node = parents[node]) {
        ranks[node] = 0;
    }
    return node;
}

/// For a tree in which each node follows its parent and siblings are ordered by id.
Buffer<NodeId> computeRanksFromSubtreeSizes(std::span<const NodeId> parents) {
    const auto nodeCount = static_cast<NodeId>(parents.size());
    // In reverse order, a parent's size so far covers the siblings that follow the child.
    Buffer<NodeId> sizes(nodeCount, 1);
    auto ranks = Buffer<NodeId>::uninitialized(nodeCount);
    for (NodeId node = nodeCount; node-- > 1;) {
        sizes[parents[node]] += sizes[node];
        ranks[node] = sizes[parents[node]] - 1;
    }
    ranks[0] = 0;
    for (NodeId node = 1; node < nodeCount; ++node) {
        ranks[node] = ranks[parents[node]] + sizes[parents[node]] - ranks[node];
    }
    return ranks;
}

void transformIds(std::span<const std::uint32_t> ids, std::span<const std::uint32_t> newIds, std::uint32_t* output) {
    parallelFor(ids.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
        std::transform(ids.data() + first, ids.data() + last, output + first,
                       [newIds](std::uint32_t id) { return id < newIds.size() ? newIds[id] : id; });
    });
}

bool refersToRemovedLane(const Table& table, std::size_t column, const Column<LaneId>& newIds) {
    for (std::size_t row = 0; row < table.rows; ++row) {
        const Value cell = table.cell(row, column);
        if (!cell.isNull() && newIds.valueOr(static_cast<std::size_t>(cell.integer()), noLane) == noLane) {
            return true;
        }
    }
    return false;
}

void replaceLaneIdsByNames(Table& table, std::size_t laneColumn,
                           const std::shared_ptr<const std::vector<Lane>>& lanes) {
    table.columns[laneColumn].role = TableColumn::Role::Plain;
    table.columns[laneColumn].type = ColumnType::String;
    table.cell = [getOldCell = std::move(table.cell), laneColumn, lanes](std::size_t row, std::size_t column) {
        Value cell = getOldCell(row, column);
        if (column == laneColumn && !cell.isNull()) {
            const auto lane = static_cast<std::size_t>(cell.integer());
            cell = lane < lanes->size() ? Value((*lanes)[lane].name) : Value();
        }
        return cell;
    };
}

void remapLaneParents(std::vector<Lane>& newLanes, std::span<const Lane> oldLanes, const Column<LaneId>& newIds) {
    // By old lane: the new id of the lane or of its nearest remaining ancestor.
    Buffer<LaneId> nearestIds = newIds.copy();
    for (const LaneId lane : listLanesInPreOrder(oldLanes)) {
        if (nearestIds[lane] == noLane && oldLanes[lane].parent != noLane) {
            nearestIds[lane] = nearestIds[oldLanes[lane].parent];
        }
    }
    for (Lane& lane : newLanes) {
        lane.parent = lane.parent == noLane ? noLane : nearestIds[lane.parent];
    }
}

void remapCounterAndSampleLanes(Trace& trace, const Column<LaneId>& newIds) {
    const auto isRemoved = [&](LaneId lane) { return lane != noLane && newIds[lane] == noLane; };
    std::erase_if(trace.counters, [&](const Counter& counter) { return isRemoved(counter.lane); });
    for (Counter& counter : trace.counters) {
        counter.lane = newIds.valueOr(counter.lane, noLane);
    }
    if (trace.samples == nullptr || trace.samples->lane.empty()) {
        return;
    }
    SampleSet samples = *trace.samples;
    const Column<LaneId> oldLanes = std::exchange(samples.lane, remapIdColumn(samples.lane, newIds.span()));
    trace.samples = selectSamples(samples, [&](std::size_t sample) { return !isRemoved(oldLanes[sample]); });
    if (trace.samples != nullptr) {
        trace.samples = std::make_shared<const SampleSet>(sortSamples(*trace.samples));
    }
}

} // namespace

Buffer<NodeId> computePreOrderRanks(std::span<const NodeId> parents, std::span<const Time> keys,
                                    const std::function<void(NodeId)>& throwCycleError) {
    if (parents.empty()) {
        return {};
    }
    bool isTopDown = keys.empty() && parents[0] == noNode;
    for (NodeId node = 1; isTopDown && node < parents.size(); ++node) {
        isTopDown = parents[node] < node;
    }
    if (isTopDown) {
        return computeRanksFromSubtreeSizes(parents);
    }
    Buffer<NodeId> ranks = computeRanksByTraversal(parents, keys);
    if (const auto* const unranked = std::ranges::find(ranks, noNode); unranked != ranks.end()) {
        throwCycleError(findNodeOnCycle(static_cast<NodeId>(unranked - ranks.begin()), parents, ranks));
    }
    return ranks;
}

void remapIds(std::span<std::uint32_t> ids, std::span<const std::uint32_t> newIds) {
    transformIds(ids, newIds, ids.data());
}

Column<std::uint32_t> remapIdColumn(const Column<std::uint32_t>& ids, std::span<const std::uint32_t> newIds) {
    auto remapped = Buffer<std::uint32_t>::uninitialized(ids.size());
    transformIds(ids.span(), newIds, remapped.data());
    return remapped;
}

void remapLanes(Trace& trace, std::vector<Lane> newLanes, const Column<LaneId>& newIds) {
    for (Column<LaneId>* lanes : listIdColumns(trace, ReferenceKind::Lane)) {
        *lanes = remapIdColumn(*lanes, newIds.span());
    }
    remapLaneParents(newLanes, trace.lanes, newIds);
    remapCounterAndSampleLanes(trace, newIds);
    const auto oldLanes = std::make_shared<const std::vector<Lane>>(std::exchange(trace.lanes, std::move(newLanes)));
    for (ExtraTable& table : trace.tables) {
        table.make = [make = std::move(table.make), oldLanes, newIds](const Progress& progress) {
            Table result = make(progress);
            for (const std::size_t column : findColumnsWithRole(result, TableColumn::Role::Lane)) {
                if (refersToRemovedLane(result, column, newIds)) {
                    replaceLaneIdsByNames(result, column, oldLanes);
                }
            }
            return remapCells(std::move(result), {}, [newIds](TableColumn::Role role, std::uint32_t id) {
                return role == TableColumn::Role::Lane ? newIds.valueOr(id, noLane) : id;
            });
        };
    }
}

Column<Membership> sortMembers(Buffer<Membership> members) {
    if (!std::ranges::is_sorted(members)) {
        std::ranges::sort(members);
    }
    members.resize(members.size() - std::ranges::unique(members).size());
    return members;
}

ExtraColumn remapColumn(ExtraColumn column, Column<NodeId> oldIds) {
    if (column.valueAtTime) {
        column.valueAtTime = [getOldValue = std::move(column.valueAtTime), oldIds](NodeId node, Time time) {
            return oldIds[node] == noNode ? Value() : getOldValue(oldIds[node], time);
        };
    }
    column.value = [getOldValue = std::move(column.value), oldIds = std::move(oldIds),
                    isEventColumn = column.subject == ExtraColumn::Subject::Events](std::uint32_t id) {
        const std::uint32_t oldId =
            isEventColumn ? remapEvent(EventId::fromBits(id), oldIds.span()).bits() : oldIds[id];
        static_assert(noEvent.bits() == noNode);
        return oldId == noNode ? Value() : getOldValue(oldId);
    };
    return column;
}

ExtraTable remapTable(ExtraTable table, Column<NodeId> oldIds) {
    table.make = [make = std::move(table.make), oldIds = std::move(oldIds)](const Progress& progress) {
        Buffer<NodeId> inverse;
        for (NodeId node = 0; node < oldIds.size(); ++node) {
            if (oldIds[node] != noNode) {
                inverse.put(oldIds[node], node, noNode);
            }
        }
        const auto mapId = [newIds = Column<NodeId>(std::move(inverse))](TableColumn::Role role, std::uint32_t id) {
            const EventId event = EventId::fromBits(id);
            if (role == TableColumn::Role::Event && !event.isInstant()) {
                return event.row() < newIds.size() ? remapEvent(event, newIds.span()).bits() : noEvent.bits();
            }
            return role == TableColumn::Role::Node ? newIds.valueOr(id, noNode) : id;
        };
        Table result = make(progress);
        std::vector<std::size_t> keyColumns = findColumnsWithRole(result, TableColumn::Role::Node);
        keyColumns.resize(std::min<std::size_t>(keyColumns.size(), 1));
        return remapCells(std::move(result), keyColumns, mapId);
    };
    return table;
}

} // namespace orrery

#include <orrery/build/pruning.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/model/input_counts.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns `isMarked`, indexed by lane, with the ancestors of each marked lane marked too.
Buffer<bool> markLaneAncestors(const Trace& trace, Buffer<bool> isMarked) {
    const std::vector<LaneId> order = listLanesInPreOrder(trace.lanes);
    for (std::size_t index = order.size(); index-- > 0;) {
        if (const LaneId parent = trace.lanes[order[index]].parent; parent != noLane && isMarked[order[index]]) {
            isMarked[parent] = true;
        }
    }
    return isMarked;
}

/// Returns, by lane, whether it is an event lane or an ancestor of one.
Buffer<bool> findLanesAboveEvents(const Trace& trace) {
    Buffer<bool> canHaveEvents;
    std::ranges::transform(trace.lanes, std::back_inserter(canHaveEvents), isEventLane);
    return markLaneAncestors(trace, std::move(canHaveEvents));
}

} // namespace

Buffer<bool> findEmptiedLanes(const Trace& trace) {
    const SampleSet samples = trace.samples != nullptr ? *trace.samples : SampleSet();
    if (!isReduced(trace) && std::ranges::count(samples.node, noNode) == 0) {
        return Buffer<bool>(trace.lanes.size(), false);
    }
    Buffer<bool> isUsed(trace.lanes.size(), false);
    const auto markUsed = [&](LaneId lane) {
        if (lane != noLane) {
            isUsed[lane] = true;
        }
    };
    forEachColumn<RowDomain::Nodes>([&]<typename Descriptor>([[maybe_unused]] const Descriptor& column) {
        if constexpr (std::same_as<typename Descriptor::Element, LaneId>) {
            if (column.reference == ReferenceKind::Lane) {
                std::ranges::for_each(column.getStorage(trace), markUsed);
            }
        }
    });
    trace.forEachEvent(
        [&](EventId event) { markUsed(trace.hasFlag(event, EventFlag::hidden) ? noLane : trace.getEventLane(event)); });
    for (std::size_t sample = 0; sample < samples.lane.size(); ++sample) {
        markUsed(samples.node[sample] == noNode ? noLane : samples.lane[sample]);
    }
    // A container of only counters had nothing that a transform could have removed.
    const Buffer<bool> isAboveEvents = findLanesAboveEvents(trace);
    for (const Counter& counter : trace.counters) {
        markUsed(counter.lane == noLane || isAboveEvents[counter.lane] ? noLane : counter.lane);
    }
    Buffer<bool> isEmpty = markLaneAncestors(trace, std::move(isUsed));
    std::ranges::transform(isEmpty, isEmpty.begin(), std::logical_not());
    return isEmpty;
}

void eraseLanes(Trace& trace, std::span<const bool> isErased) {
    std::erase_if(trace.counters,
                  [&](const Counter& counter) { return counter.lane != noLane && isErased[counter.lane]; });
    Buffer<bool> isKept;
    std::ranges::transform(isErased, std::back_inserter(isKept), std::logical_not());
    const Buffer<bool> isAboveKeptLane = markLaneAncestors(trace, std::move(isKept));
    std::vector<Lane> remaining;
    Buffer<LaneId> newIds(trace.lanes.size(), noLane);
    for (LaneId lane = 0; lane < newIds.size(); ++lane) {
        if (!isErased[lane] || (trace.lanes[lane].kind == LaneKind::Container && isAboveKeptLane[lane])) {
            newIds[lane] = static_cast<LaneId>(remaining.size());
            remaining.push_back(trace.lanes[lane]);
        }
    }
    if (remaining.size() == trace.lanes.size()) {
        return;
    }
    remapLanes(trace, std::move(remaining), std::move(newIds));
}

void eraseGroups(Trace& trace, std::span<const bool> isErased) {
    std::vector<Group> remaining;
    Buffer<GroupId> newIds;
    for (const Group& group : trace.groups) {
        const GroupId parent = group.parent == noGroup ? noGroup : newIds[group.parent];
        if (isErased[newIds.size()]) {
            newIds.push_back(parent);
        } else {
            newIds.push_back(static_cast<GroupId>(remaining.size()));
            remaining.push_back({group.name, parent});
        }
    }
    if (remaining.size() == trace.groups.size()) {
        return;
    }
    Buffer<Membership> members;
    for (const Membership member : trace.members) {
        if (newIds[member.group] != noGroup) {
            members.push_back({member.event, newIds[member.group]});
        }
    }
    trace.groups = std::move(remaining);
    trace.members = sortMembers(std::move(members));
}

void eraseEmptyGroups(Trace& trace) {
    Buffer<bool> isEmpty(trace.groups.size(), true);
    for (const Membership member : trace.members) {
        if (!trace.hasFlag(member.event, EventFlag::hidden)) {
            for (GroupId group = member.group; group != noGroup && isEmpty[group]; group = trace.groups[group].parent) {
                isEmpty[group] = false;
            }
        }
    }
    eraseGroups(trace, isEmpty);
}

} // namespace orrery

#include "group_layout.hpp"

namespace orrery::timeline {
namespace {

/// The limit if that many rows hold all groups, and the limit if they do not.
constexpr std::size_t maxCompleteGroupRows = 6;
constexpr std::size_t maxPartialGroupRows = 4;

/// Returns the events by track in time order, each with its first top-level group. Fills in `groupIntervals`.
CsrArray<Membership> groupMembersByTrack(const VisibleEvents& events, std::vector<GroupInterval>& groupIntervals,
                                         const Progress& progress) {
    const Trace& trace = events.trace;
    Buffer<GroupId> rootGroups;
    for (const Group& group : trace.groups) {
        rootGroups.push_back(group.parent == noGroup ? static_cast<GroupId>(rootGroups.size())
                                                     : rootGroups[group.parent]);
    }
    CsrArray<Membership> members(countTracks(trace), [&](auto emit) {
        EventId previous = noEvent;
        for (const auto [event, innerGroup] : trace.members) {
            const Time time = trace.at.valueOr(event, never);
            if (time == never || !events.contains(event)) {
                continue;
            }
            const GroupId group = rootGroups[innerGroup];
            groupIntervals[group].group = group;
            extendInterval(groupIntervals[group].interval, {time, time});
            if (std::exchange(previous, event) != event) {
                emit(getLaneTrack(trace, trace.getEventLane(event)), Membership{event, group});
            }
        }
    });
    forEachInParallel(members.size(), progress, [&](std::size_t track) {
        sortByTime(members[track], [&](Membership member) { return trace.at[member.event]; });
    });
    return members;
}

std::vector<Buffer<GroupInterval>> assignGroupRows(std::vector<GroupInterval> groupIntervals) {
    std::erase_if(groupIntervals, [](const GroupInterval& groupInterval) { return groupInterval.group == noGroup; });
    sortByTime(std::span(groupIntervals),
               [](const GroupInterval& groupInterval) { return groupInterval.interval.first; });
    std::vector<Buffer<GroupInterval>> rows;
    bool isComplete = true;
    for (const GroupInterval& groupInterval : groupIntervals) {
        const auto freeRow = std::ranges::find_if(rows, [&](const Buffer<GroupInterval>& row) {
            return row.back().interval.last <= groupInterval.interval.first;
        });
        if (freeRow != rows.end() || rows.size() < maxCompleteGroupRows) {
            (freeRow != rows.end() ? *freeRow : rows.emplace_back()).push_back(groupInterval);
        } else {
            isComplete = false;
        }
    }
    rows.resize(isComplete ? rows.size() : maxPartialGroupRows);
    return rows;
}

} // namespace

GroupLayout buildGroupLayout(const VisibleEvents& events, const Progress& progress) {
    const Trace& trace = events.trace;
    std::vector<GroupInterval> groupIntervals(trace.groups.size(), {emptyInterval});
    const CsrArray<Membership> members = groupMembersByTrack(events, groupIntervals, progress);
    CsrArray<GroupInterval> bands(members.size(), [&](auto emit) {
        for (std::size_t track = 0; track < members.size(); ++track) {
            const std::span trackMembers = members[track];
            for (auto first = trackMembers.begin(); first != trackMembers.end();) {
                const auto last = std::find_if(first, trackMembers.end(),
                                               [&](Membership member) { return member.group != first->group; });
                emit(track, GroupInterval{{trace.at[first->event], trace.at[(last - 1)->event]}, first->group});
                first = last;
            }
        }
    });
    return {std::move(bands), assignGroupRows(std::move(groupIntervals))};
}

} // namespace orrery::timeline

#include "async_slices.hpp"

#include <algorithm>

namespace orrery::chrome {
namespace {

/// The start and end of the outermost slices of selected lanes.
class BusyIntervals {
public:
    BusyIntervals(TraceBuilder& builder, const Buffer<bool>& isLaneSelected) : intervals_(isLaneSelected.size()) {
        for (NodeId node = 0; node < builder.nodeCount(); ++node) {
            const LaneId lane = builder.laneOf(node);
            if (lane < isLaneSelected.size() && isLaneSelected[lane] && isOutermostSlice(builder, node)) {
                intervals_[lane].push_back(getInterval(builder, node));
            }
        }
        std::ranges::for_each(intervals_, std::ranges::sort);
    }

    /// Process, thread and category nodes have no start time yet.
    static bool isOutermostSlice(TraceBuilder& builder, NodeId node) {
        return builder.timeOf(EventId::startOf(node)) != never &&
               builder.timeOf(EventId::startOf(builder.parentOf(node))) == never;
    }
    static std::pair<Time, Time> getInterval(TraceBuilder& builder, NodeId node) {
        return {builder.timeOf(EventId::startOf(node)), builder.timeOf(EventId::endOf(node))};
    }

    [[nodiscard]] bool containsInterval(LaneId lane, std::pair<Time, Time> interval) const {
        if (lane >= intervals_.size()) {
            return false;
        }
        const auto next = std::ranges::upper_bound(intervals_[lane], std::pair(interval.first, never));
        return next != intervals_[lane].begin() && interval.second <= std::prev(next)->second;
    }

private:
    std::vector<std::vector<std::pair<Time, Time>>> intervals_;
};

enum class WeightState : std::uint8_t { Unknown, Counted, Weightless };

} // namespace

TrackId AsyncSlices::getOrAddTrack(const Event& event) {
    // The legacy phases S, T, p and F do not nest, so their key includes the name.
    event.formatIdKey(idKey_, event.phase != 'b' && event.phase != 'e' && event.phase != 'n');
    const StringId key = ids_.intern(idKey_);
    const TrackId track = tracks_.find(key);
    return track != KeyMap::notFound ? track : tracks_.insert(key, threads_.addAsyncTrack(event));
}

NodeId AsyncSlices::enterSlice(const Event& event, PackedLocation location) {
    const TrackId track = getOrAddTrack(event);
    const NodeId node = slices_.enter(track, event.time, builder_.intern(event.name), location);
    begins_.push_back({node, threads_.getThreadIndex(event.process, event.thread)});
    return node;
}

LeaveId AsyncSlices::leaveSlice(const Event& event, PackedLocation location) {
    const TrackId track = getOrAddTrack(event);
    const LeaveId leave = slices_.leave(track, event.time, location, builder_.intern(event.name));
    ends_.push_back({leave, threads_.getThreadIndex(event.process, event.thread)});
    return leave;
}

void AsyncSlices::flagRepeatedWork() {
    Buffer<bool> isLaneSelected;
    for (const Endpoint& begin : begins_) {
        if (const LaneId lane = threads_.getLane(begin.threadIndex); lane != noLane) {
            isLaneSelected.put(lane, true);
        }
    }
    if (isLaneSelected.empty()) {
        return;
    }
    const BusyIntervals busyIntervals(builder_, isLaneSelected);
    const auto findBeginIndex = [&](NodeId node) {
        return static_cast<std::size_t>(std::ranges::lower_bound(begins_, node, {}, &Endpoint::id) - begins_.begin());
    };

    Buffer<WeightState> weights(begins_.size(), WeightState::Unknown);
    for (std::size_t index = 0; index < begins_.size(); ++index) {
        if (const auto [node, threadIndex] = begins_[index]; BusyIntervals::isOutermostSlice(builder_, node)) {
            const bool isRepeated = busyIntervals.containsInterval(threads_.getLane(threadIndex),
                                                                   BusyIntervals::getInterval(builder_, node));
            weights[index] = isRepeated ? WeightState::Weightless : WeightState::Counted;
        }
    }
    for (const auto [leave, threadIndex] : ends_) {
        if (const NodeId node = slices_.endedBy(leave); node != noNode) {
            const std::size_t index = findBeginIndex(node);
            if (weights[index] == WeightState::Weightless && begins_[index].threadIndex != threadIndex) {
                weights[index] = WeightState::Counted;
            }
        }
    }

    std::vector<std::size_t> path;
    for (std::size_t index = 0; index < begins_.size(); ++index) {
        std::size_t ancestor = index;
        for (; weights[ancestor] == WeightState::Unknown;
             ancestor = findBeginIndex(builder_.parentOf(begins_[ancestor].id))) {
            path.push_back(ancestor);
        }
        for (; !path.empty(); path.pop_back()) {
            weights[path.back()] = weights[ancestor];
        }
        if (weights[index] == WeightState::Weightless) {
            builder_.addFlags(begins_[index].id, NodeFlag::weightless);
        }
    }
}

} // namespace orrery::chrome

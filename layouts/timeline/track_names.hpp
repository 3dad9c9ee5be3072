#pragma once

#include <orrery/model/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace orrery::timeline {

/// A track shows one lane or one counter. The ids are those of the lanes, then one for noLane, then the counters'. They
/// do not depend on the settings.
using TrackId = std::uint32_t;
inline constexpr TrackId noTrack = std::numeric_limits<TrackId>::max();

inline TrackId getLaneTrack(const Trace& trace, LaneId lane) {
    return std::min(lane, static_cast<TrackId>(trace.lanes.size()));
}
inline TrackId getCounterTrack(const Trace& trace, CounterId counter) {
    return getLaneTrack(trace, noLane) + 1 + counter;
}
inline TrackId countTracks(const Trace& trace) {
    return getCounterTrack(trace, static_cast<CounterId>(trace.counters.size()));
}
/// Returns noCounter for the track of a lane.
inline CounterId getTrackCounter(const Trace& trace, TrackId track) {
    return track < getCounterTrack(trace, 0) ? noCounter : track - getCounterTrack(trace, 0);
}
/// Returns the lane that `track` shows or that its counter is on, or noLane.
LaneId getTrackLane(const Trace& trace, TrackId track);
/// Returns noTrack for a top-level track.
TrackId getParentTrack(const Trace& trace, TrackId track);
/// Sets the elements of `isMarked` for `track` and its ancestors, up to the first that is already set.
void markWithAncestors(const Trace& trace, TrackId track, std::vector<bool>& isMarked);

/// The names by which settings refer to a track. Both are empty for the track of noLane.
struct TrackName {
    /// For a counter on a lane, "LANE / COUNTER".
    std::string fullName;
    /// Lane::baseName, or Counter::name. Several tracks may share it.
    std::string baseName{};

    [[nodiscard]] bool matches(const std::string& name) const {
        return !name.empty() && (name == fullName || name == baseName);
    }
};

TrackName getTrackName(const Trace& trace, TrackId track);

/// Returns the name of `track` without that of its parent, and with its pid or tid.
std::string formatShortName(const Trace& trace, TrackId track);

/// Returns "3 lanes and 1 counter", omitting a count of 0.
std::string formatTrackCounts(std::size_t laneCount, std::size_t counterCount);

} // namespace orrery::timeline

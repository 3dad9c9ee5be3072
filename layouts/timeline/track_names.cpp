#include "track_names.hpp"

#include <orrery/base/text.hpp>

#include <cctype>

namespace orrery::timeline {
namespace {

std::string_view getBaseName(const Lane& lane) {
    return lane.baseName.empty() ? lane.name : lane.baseName;
}

std::string_view removeParentName(std::string_view name, std::string_view parentName) {
    for (const std::string_view separator : {" / ", ": "}) {
        const std::size_t prefixLength = parentName.size() + separator.size();
        if (name.size() > prefixLength && name.starts_with(parentName) &&
            name.substr(parentName.size()).starts_with(separator)) {
            return name.substr(prefixLength);
        }
    }
    return name;
}

/// Returns whether `word` occurs in `text` without an adjacent letter or digit.
bool containsWord(std::string_view text, std::string_view word) {
    const auto isBoundary = [&](std::size_t index) {
        return index >= text.size() || std::isalnum(static_cast<unsigned char>(text[index])) == 0;
    };
    for (std::size_t index = text.find(word); index != std::string_view::npos; index = text.find(word, index + 1)) {
        if ((index == 0 || isBoundary(index - 1)) && isBoundary(index + word.size())) {
            return true;
        }
    }
    return false;
}

} // namespace

LaneId getTrackLane(const Trace& trace, TrackId track) {
    if (const CounterId counter = getTrackCounter(trace, track); counter != noCounter) {
        return trace.counters[counter].lane;
    }
    return track < trace.lanes.size() ? track : noLane;
}

TrackId getParentTrack(const Trace& trace, TrackId track) {
    const LaneId parent = track < trace.lanes.size() ? trace.lanes[track].parent : getTrackLane(trace, track);
    return parent == noLane ? noTrack : parent;
}

void markWithAncestors(const Trace& trace, TrackId track, std::vector<bool>& isMarked) {
    for (; track != noTrack && !isMarked[track]; track = getParentTrack(trace, track)) {
        isMarked[track] = true;
    }
}

TrackName getTrackName(const Trace& trace, TrackId track) {
    const LaneId lane = getTrackLane(trace, track);
    if (const CounterId counter = getTrackCounter(trace, track); counter != noCounter) {
        const std::string& name = trace.counters[counter].name;
        return {lane == noLane ? name : trace.lanes[lane].name + " / " + name, name};
    }
    return lane == noLane ? TrackName{} : TrackName{trace.lanes[lane].name, trace.lanes[lane].baseName};
}

std::string formatShortName(const Trace& trace, TrackId track) {
    if (track >= trace.lanes.size()) {
        return getTrackName(trace, track).baseName;
    }
    const Lane& lane = trace.lanes[track];
    if (lane.kind == LaneKind::Samples && lane.parent != noLane) {
        return "samples";
    }
    const std::string name(lane.parent == noLane
                               ? getBaseName(lane)
                               : removeParentName(getBaseName(lane), getBaseName(trace.lanes[lane.parent])));
    return lane.systemId.empty() || containsWord(name, lane.systemId) ? name : name + " (" + lane.systemId + ')';
}

std::string formatTrackCounts(std::size_t laneCount, std::size_t counterCount) {
    const std::string lanes = laneCount == 0 ? "" : formatCount(laneCount, "lane");
    const std::string counters = counterCount == 0 ? "" : formatCount(counterCount, "counter");
    return lanes + (lanes.empty() || counters.empty() ? "" : " and ") + counters;
}

} // namespace orrery::timeline

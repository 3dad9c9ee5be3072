#pragma once

#include "line_writer.hpp"

#include <orrery/model/trace.hpp>

#include <string>
#include <vector>

namespace orrery::events {

/// The unique keys by which a saved log refers to the lanes and groups of a trace, whose names may repeat.
class LogKeys {
public:
    explicit LogKeys(const Trace& trace);

    /// Returns the key of the lane whose id is `cell`, or null if there is none.
    [[nodiscard]] Value findLaneKey(const Value& cell) const;

    /// Writes the member `lane` unless `lane` is noLane.
    void writeLaneMember(JsonLineWriter& json, LaneId lane) const;
    /// Writes the declaration of the lane `id`.
    void writeLane(JsonLineWriter& json, LaneId id) const;
    /// Writes the declaration of `group`.
    void writeGroup(JsonLineWriter& json, GroupId group) const;
    void writeGroupPath(JsonLineWriter& json, GroupId group) const;

private:
    const Trace& trace_;
    std::vector<std::string> laneKeys_;
    std::vector<std::string> groupKeys_;
};

} // namespace orrery::events

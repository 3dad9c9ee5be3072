#pragma once

#include <orrery/build/location_table.hpp>
#include <orrery/input/json_reader.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

// The type Profiler.ProfileNode of the Chrome DevTools Protocol.
namespace orrery::v8 {

/// An index into the nodes of one profile.
using NodeIndex = std::uint32_t;
inline constexpr NodeIndex noNodeIndex = std::numeric_limits<NodeIndex>::max();

struct LineHits {
    std::uint32_t line;
    double hitCount;
};

struct ProfileNode {
    PackedLocation location = 0;
    std::optional<std::int64_t> id{};
    // A writer gives the parent in one of three ways: by nesting, by `parent`, or by the parent's `children`.
    NodeIndex enclosingNode = noNodeIndex;
    std::optional<std::int64_t> parentId{};
    std::vector<std::int64_t> childIds{};

    std::string function{};
    std::string file{};
    std::string module{};
    /// From 1; 0 is unknown.
    std::uint32_t functionLine = 0;
    /// See FrameDescription::isSynthetic.
    bool isSynthetic = false;

    double hitCount = 0;
    std::vector<LineHits> lineHits{};
};

/// Returns the node that the object `json` of `record` describes. Throws JsonRecordError if it is invalid.
ProfileNode decodeNode(const JsonEvent& record, const Json& json, PackedLocation location);

/// Stores `member` of a node's object in `node`. Throws JsonRecordError if it is invalid.
void decodeNodeMember(const JsonEvent& record, const Json& member, ProfileNode& node);

/// Returns the line number `json`, which counts from `firstLine`, counted from 1. Returns 0 if it is invalid.
std::uint32_t decodeLineNumber(const Json& json, std::int64_t firstLine = 1);

/// Returns `time` + `delta`, or `never` if either is `never` or the sum overflows.
Time addTimeDelta(Time time, Time delta);

} // namespace orrery::v8

#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace orrery {

/// A node's pre-order index; the root is 0.
using NodeId = std::uint32_t;
using LaneId = std::uint32_t;
using GroupId = std::uint32_t;
using CounterId = std::uint32_t;
/// An index into Trace::strings; 0 is the empty string. Equal strings have equal ids.
using StringId = std::uint32_t;
/// A timestamp in Trace::timeUnit.
using Time = std::int64_t;

inline constexpr NodeId noNode = std::numeric_limits<NodeId>::max();
inline constexpr LaneId noLane = std::numeric_limits<LaneId>::max();
inline constexpr GroupId noGroup = std::numeric_limits<GroupId>::max();
inline constexpr CounterId noCounter = std::numeric_limits<CounterId>::max();
/// Greater than every timestamp. It means "unknown" while building, and "the end of the trace" when viewing.
inline constexpr Time never = std::numeric_limits<Time>::max();

/// The maximum number of nodes, and of instants, in one trace.
inline constexpr std::uint32_t maxRows = (1U << 30U) - 1;

/// An event: the start of a node, its end, or a row of the instants table.
class EventId {
public:
    enum class Source : std::uint8_t { Instant, Start, End, None };

    constexpr EventId() = default;
    constexpr EventId(Source source, std::uint32_t row) : bits_(static_cast<std::uint32_t>(source) << 30U | row) {}
    static constexpr EventId instant(std::uint32_t row) { return {Source::Instant, row}; }
    static constexpr EventId startOf(NodeId node) { return {Source::Start, node}; }
    static constexpr EventId endOf(NodeId node) { return {Source::End, node}; }
    static constexpr EventId fromBits(std::uint32_t bits) { return {static_cast<Source>(bits >> 30U), bits & maxRows}; }

    [[nodiscard]] constexpr Source source() const { return static_cast<Source>(bits_ >> 30U); }
    /// Returns the row of an instant, or the NodeId of a start or an end.
    [[nodiscard]] constexpr std::uint32_t row() const { return bits_ & maxRows; }
    [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }
    [[nodiscard]] constexpr bool isInstant() const { return source() == Source::Instant; }
    constexpr auto operator<=>(const EventId&) const = default;

private:
    std::uint32_t bits_ = std::numeric_limits<std::uint32_t>::max();
};

inline constexpr EventId noEvent{};

} // namespace orrery

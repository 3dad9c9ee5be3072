#pragma once

#include <orrery/base/column.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

enum class EventKind : std::uint8_t { Mark, Spawn, Suspend, Resume, End, Send, Receive };

/// Returns the name of `kind` in logs and tables, such as "spawn".
std::string_view getEventKindName(EventKind kind);
/// Returns the kind whose name is `name`, or nullopt.
std::optional<EventKind> parseEventKind(std::string_view name);

/// Bits of Trace::eventFlags, set by ordering transforms.
struct EventFlag {
    /// Omitted from images, tables and counts. Causal chains through the event still hold.
    static constexpr std::uint8_t hidden = 1;
    /// Shown out of its lane's order, or later than recorded.
    static constexpr std::uint8_t moved = 2;
    /// Not selected by the perspective filter, so it does not affect the relations between groups.
    static constexpr std::uint8_t outsidePerspective = 4;
    /// Hidden because it contradicted the perspective's order.
    static constexpr std::uint8_t dropped = 8;
    /// A hidden instant that only preserves the causal order of removed events; see build/hidden_events.hpp.
    static constexpr std::uint8_t junction = 16;
};

template <typename T> struct PerEventBuffer;

/// One value per event, in one column per EventId::Source. `starts` and `ends` are indexed by NodeId.
template <typename T> struct PerEvent {
    Column<T> instants{};
    Column<T> starts{};
    Column<T> ends{};

    [[nodiscard]] const Column<T>& getColumn(EventId::Source source) const {
        if (source == EventId::Source::Instant) {
            return instants;
        }
        return source == EventId::Source::Start ? starts : ends;
    }
    const T& operator[](EventId event) const { return getColumn(event.source())[event.row()]; }
    [[nodiscard]] T valueOr(EventId event, T fallback) const {
        return getColumn(event.source()).valueOr(event.row(), fallback);
    }
    [[nodiscard]] bool empty() const { return instants.empty() && starts.empty() && ends.empty(); }
    [[nodiscard]] PerEventBuffer<T> copy() const { return {instants.copy(), starts.copy(), ends.copy()}; }
};

/// The mutable form of PerEvent; finish() converts it.
template <typename T> struct PerEventBuffer {
    Buffer<T> instants{};
    Buffer<T> starts{};
    Buffer<T> ends{};

    [[nodiscard]] Buffer<T>& getColumn(EventId::Source source) {
        if (source == EventId::Source::Instant) {
            return instants;
        }
        return source == EventId::Source::Start ? starts : ends;
    }
    T& operator[](EventId event) { return getColumn(event.source())[event.row()]; }
    /// Sets the element of `event` to `value`. If its column is too short, first grows it with `fill`.
    void put(EventId event, T value, T fill = T{}) { getColumn(event.source()).put(event.row(), value, fill); }
    PerEvent<T> finish() && { return {std::move(instants), std::move(starts), std::move(ends)}; }
};

/// The events other than node starts and ends, in input order.
struct Instants {
    Column<EventKind> kind;
    Column<LaneId> lane;
    /// The node that contains the event, or noNode.
    Column<NodeId> node;
    /// Optional. For a suspend event, the wait reason.
    Column<StringId> label;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(kind.size()); }
};

/// A causal edge from a sending event to a receiving event, also known as a flow.
struct Message {
    EventId from;
    EventId to;

    auto operator<=>(const Message&) const = default;
};

enum class LaneKind : std::uint8_t {
    /// A thread, or any other sequence of events.
    Thread,
    /// A process, machine or other container. It has child lanes or counters, but no events.
    Container,
    /// The flame chart of the samples of its parent lane.
    Samples,
};

/// A thread, process or other track. Lanes form a forest; a parent may have a higher id than its children.
struct Lane {
    std::string name;
    /// The lane runs independent work, so the order of its events does not imply causal order.
    bool concurrent = false;
    LaneKind kind = LaneKind::Thread;
    LaneId parent = noLane;
    /// Optional: the pid, tid or rank. TraceBuilder::finish() appends it to `name` if names collide.
    std::string systemId{};
    /// `name` before `systemId` was appended, or empty. Settings that name lanes match it too.
    std::string baseName{};
};

/// A step function of recorded time: each value holds until the next sample. Its samples are no events.
struct Counter {
    std::string name;
    std::string unit{};
    /// May be noLane.
    LaneId lane = noLane;
    /// In ascending order, and not empty.
    Column<Time> times{};
    Column<double> values{};
};

/// A named set of events. A parent has a lower id than its children and includes their members.
struct Group {
    std::string name;
    GroupId parent = noGroup;
};

struct Membership {
    EventId event;
    GroupId group;

    auto operator<=>(const Membership&) const = default;
};

} // namespace orrery

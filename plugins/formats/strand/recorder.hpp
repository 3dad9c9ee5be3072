#pragma once

#include "call_table.hpp"
#include "pool.hpp"

#include <orrery/build/trace_builder.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::strand {

/// The recorder's state of a live process.
struct TracedProcess {
    CallId call = 0;
    /// The virtual node that it runs on.
    std::uint32_t node = 0;
    /// The head of the list of dependencies saved in earlier attempts.
    std::uint32_t firstDependency = 0;
};

/// Records process events in a trace.
class Recorder {
public:
    Recorder(TraceBuilder& builder, const CallTable& calls, std::uint32_t nodeCount);

    [[nodiscard]] NodeId getTraceNode(CallId call) const { return firstNode_ + call; }
    /// Returns the number of instants and messages so far.
    [[nodiscard]] std::uint64_t getEventCount() const { return eventCount_; }

    /// `parent` is noNode for the first process.
    void recordSpawn(const TracedProcess& process, NodeId parent, Time time);
    void updateLane(const TracedProcess& process) {
        builder_.setLane(getTraceNode(process.call), lanes_[process.node]);
    }
    /// Adds and returns a suspend event whose label names the `awaited` variables.
    EventId recordSuspend(const TracedProcess& process, std::span<const Term> awaited, Time time);
    /// Replaces the label of the suspend `event` by the full names of `awaited`, if recordSuspend() abbreviated it.
    void restoreSuspendLabel(EventId event, std::span<const Term> awaited);
    void recordResume(TracedProcess& process, EventId cause, Time time);
    EventId recordSend(const TracedProcess& process, Time time) { return addInstant(EventKind::Send, process, time); }
    void recordEnd(const TracedProcess& process, Time time) { builder_.setEnd(getTraceNode(process.call), time); }
    void recordError(const TracedProcess& process, std::string_view cause);

    [[gnu::always_inline]] void prefetch(const TracedProcess& process) const {
        __builtin_prefetch(&savedDependencies_[process.firstDependency]);
    }
    /// Saves `dependencies` that the process's next attempt will not read again.
    void saveDependencies(TracedProcess& process, std::span<const EventId> dependencies);
    /// Adds a message to `receiver` from each new or saved dependency that has not yet sent one to `process`.
    void addMessages(TracedProcess& process, Buffer<EventId>& dependencies, EventId receiver);

private:
    struct SavedDependency {
        EventId sender;
        bool isDelivered = false;
        std::uint32_t next = 0;
    };

    EventId addInstant(EventKind kind, const TracedProcess& process, Time time, StringId label = 0);
    StringId internSuspendLabel(std::span<const Term> awaited, bool isAbbreviated);

    TraceBuilder& builder_;
    const CallTable& calls_;
    NodeId firstNode_;
    std::vector<LaneId> lanes_;
    std::uint64_t eventCount_ = 0;
    /// The suspend events from this row on have abbreviated labels.
    std::uint32_t firstAbbreviatedRow_;
    /// Caches indexed by goal id and by the store's string id; 0 until first used.
    Buffer<StringId> goalLabels_;
    Buffer<StringId> abbreviatedLabels_;
    ObjectPool<SavedDependency> savedDependencies_;
    Buffer<EventId> deliveredSenders_;
};

} // namespace orrery::strand

#pragma once

#include "event.hpp"

#include <orrery/build/slice_builder.hpp>
#include <orrery/model/event_queries.hpp>

namespace orrery::chrome {

/// Sets the CPU time of slices from Event::threadTime.
class CpuTimes {
public:
    explicit CpuTimes(TraceBuilder& builder) : builder_(builder) {}

    void addCompleteEvent(const Event& event, NodeId node) {
        if (event.threadTime != never && event.threadTime >= 0 && event.end != never) {
            builder_.setCpuTime(node, static_cast<double>(event.threadTime));
        }
    }
    void addBeginEvent(const Event& event, NodeId node) {
        if (event.threadTime != never) {
            starts_.put(node, event.threadTime, never);
        }
    }
    void addEndEvent(const Event& event, LeaveId leave) {
        if (event.threadTime != never) {
            ends_.put(leave, event.threadTime, never);
        }
    }

    /// Call it after SliceBuilder::finish().
    void finish(const SliceBuilder& slices) {
        for (LeaveId leave = 0; leave < ends_.size(); ++leave) {
            const NodeId node = slices.endedBy(leave);
            if (ends_[leave] != never && node < starts_.size() && starts_[node] <= ends_[leave]) {
                builder_.setCpuTime(node, computeElapsed(starts_[node], ends_[leave]));
            }
        }
    }

private:
    TraceBuilder& builder_;
    /// The thread clock by NodeId and by LeaveId, or `never`.
    Buffer<Time> starts_;
    Buffer<Time> ends_;
};

} // namespace orrery::chrome

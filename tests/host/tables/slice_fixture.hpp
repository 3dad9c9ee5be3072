#pragma once

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>

namespace orrery::test {

/// Builds a trace of slices in microseconds, on the lanes "a" and "b".
struct SliceFixture {
    SliceFixture() {
        builder.setTimeUnit("us");
        builder.setValues(ValueRule::Duration, "us");
        builder.addLane("a");
        builder.addLane("b");
    }

    NodeId addSlice(NodeId parent, std::string_view label, Time start, Time end, LaneId lane = 0) {
        const NodeId node = builder.addNode(parent, builder.intern(label));
        builder.setStart(node, start);
        builder.setEnd(node, end);
        builder.setLane(node, lane);
        return node;
    }
    Trace finish() { return std::move(builder).finish({}); }

    TraceBuilder builder;
};

} // namespace orrery::test

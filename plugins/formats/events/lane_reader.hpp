#pragma once

#include "id_scope.hpp"
#include "time_scaler.hpp"

namespace orrery::events {

/// Reads the lanes of a log, and the counters on them.
class LaneReader {
public:
    LaneReader(TraceBuilder& builder, TimeScaler& timeScaler) : builder_(builder), timeScaler_(timeScaler) {}

    /// Sets whether the lanes that are added from now on are concurrent, unless their declaration says otherwise.
    void setConcurrentDefault(bool isConcurrent) { isConcurrentDefault_ = isConcurrent; }
    /// Returns the lane of `scope` with `key`, adding it if it is new, or noLane if `key` is missing.
    LaneId getOrAddLane(const JsonEvent& jsonEvent, const Json& key, IdScope& scope);
    /// Returns the lane of the events that have neither a lane nor a node with one.
    LaneId getOrAddFallbackLane() { return builder_.laneNamed("(no lane)", isConcurrentDefault_); }

    void readLane(const JsonEvent& jsonEvent, IdScope& scope);
    void readCounterSample(const JsonEvent& jsonEvent, IdScope& scope);

    /// Call it after TimeScaler::finish().
    void finish();

private:
    /// Resolved last, so that the order of the lanes is that of their own lines.
    struct PendingParent {
        LaneId lane;
        StringId parentKey;
        IdScope* scope;
    };
    struct CounterSample {
        DecimalTime time;
        double value;
        CounterId counter;
    };

    TraceBuilder& builder_;
    TimeScaler& timeScaler_;
    bool isConcurrentDefault_ = false;
    bool hasLaneKinds_ = false;
    Buffer<PendingParent> pendingParents_;
    Buffer<CounterSample> counterSamples_;
};

} // namespace orrery::events

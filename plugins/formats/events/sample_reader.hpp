#pragma once

#include "id_scope.hpp"
#include "time_scaler.hpp"

#include <orrery/model/samples.hpp>

namespace orrery::events {

/// Restores the Trace::samples of a saved log. Its nodes are in the log already, so SampleBuilder must not add them.
class SampleReader {
public:
    SampleReader(TraceBuilder& builder, TimeScaler& timeScaler) : builder_(builder), timeScaler_(timeScaler) {}

    /// Reads the declaration of a frame, a stack or a sample. Returns false for any other kind.
    bool readDeclaration(const JsonEvent& jsonEvent, IdScope& scope);
    /// Call it after TimeScaler::finish().
    void finish();

private:
    void readFrame(const JsonEvent& jsonEvent, IdScope& scope);
    void readCallSite(const JsonEvent& jsonEvent, IdScope& scope);
    void readSample(const JsonEvent& jsonEvent, IdScope& scope);

    TraceBuilder& builder_;
    TimeScaler& timeScaler_;
    Buffer<StackFrame> frames_;
    Buffer<CallSite> callSites_;
    Buffer<LineFraction> lineFractions_;
    // By sample.
    Buffer<CallSiteId> sampleCallSites_;
    Buffer<double> weights_;
    Buffer<NodeId> nodes_;
    Buffer<NodeId> totalNodes_;
    Buffer<LaneId> lanes_;
    /// These two omit the samples without a time.
    Buffer<Time> times_;
    Buffer<Time> endTimes_;
};

} // namespace orrery::events

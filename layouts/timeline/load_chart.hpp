#pragma once

#include <orrery/base/buffer.hpp>
#include <orrery/model/trace.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::timeline {

/// The number of active spans over time, by label. A lane shows it when it is collapsed, or when too many spans
/// overlap.
class LoadChart {
public:
    /// The spans of one label, or of all remaining labels.
    class Layer {
    public:
        explicit Layer(NodeId sampleNode) : sampleNode_(sampleNode) {}

        /// Returns noNode for the layer of the remaining labels.
        [[nodiscard]] NodeId getSampleNode() const { return sampleNode_; }
        /// Changes the active count by `delta`. `time` must not decrease between calls.
        void addDelta(double time, int delta);
        /// Returns the integral of the active count up to `time`.
        [[nodiscard]] double integrateTo(double time) const;

    private:
        struct Step {
            double time;
            double integralBefore;
            std::int64_t activeCount;
        };

        NodeId sampleNode_;
        Buffer<Step> steps_;
    };

    /// `spans` must be sorted by start. Up to `maxLabelCount` labels get their own layers, whose times are relative to
    /// `origin`.
    LoadChart(const Trace& trace, std::span<const NodeId> spans, std::size_t maxLabelCount, Time origin);

    /// Returns the layers in descending order of total duration.
    [[nodiscard]] const std::vector<Layer>& getLayers() const { return layers_; }
    [[nodiscard]] std::uint64_t getPeak() const { return peak_; }

private:
    std::vector<Layer> layers_;
    std::uint64_t peak_ = 0;
};

} // namespace orrery::timeline

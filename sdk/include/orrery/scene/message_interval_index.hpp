#pragma once

#include <orrery/model/trace.hpp>
#include <orrery/order/csr_array.hpp>
#include <orrery/scene/scene.hpp>

#include <cstddef>
#include <functional>
#include <vector>

// For layouts that draw lanes and the messages between them. All times are animation times.
namespace orrery {

/// Returns all lanes in id order or, if the names of the event lanes differ only in a numeric suffix, those lanes
/// sorted by that number and then the others.
std::vector<LaneId> getLaneDisplayOrder(const Trace& trace);

/// A message, a spawn onto another lane, or an unreceived send.
struct Transfer {
    EventId from;
    /// noEvent for an unreceived send; `receiveTime` then equals `sendTime`.
    EventId to;
    Time sendTime = 0;
    Time receiveTime = 0;

    [[nodiscard]] Arrow::Kind getKind() const;
};

/// Returns the transfers in the subtree of `root` that have no hidden endpoint and that `filter` accepts.
Buffer<Transfer> collectTransfers(const Trace& trace, NodeId root, const std::function<bool(const Transfer&)>& filter);

/// Samples the transfers in any time range, at a cost that does not depend on how many the range contains.
class MessageIntervalIndex {
public:
    struct Sample {
        std::vector<Transfer> transfers;
        /// `transfers` holds about 1 in `stride` of the ordinary messages.
        std::size_t stride = 1;
    };

    explicit MessageIntervalIndex(std::span<const Transfer> transfers);

    /// Returns up to about `maxCount` transfers that overlap `range` and that `filter` accepts. The sample is stable
    /// under small changes of `range`. Backward and unreceived transfers are sampled separately, so that a few of them
    /// remain visible among millions of messages.
    [[nodiscard]] Sample queryRange(TimeSpan range, std::size_t maxCount,
                                    const std::function<bool(const Transfer&)>& filter) const;

private:
    /// Keyed by whether the transfer is ordinary and by the bit width of its duration; each bucket is sorted by time.
    CsrArray<Transfer> buckets_;
};

/// Adds an arc that curves left by `curvature` times its length, so that a reply does not overlap its request. An arc
/// that extends far beyond `viewport` is shortened.
Path addArc(Scene& scene, Point from, Point to, const Rect& viewport, double curvature = 0.2);

} // namespace orrery

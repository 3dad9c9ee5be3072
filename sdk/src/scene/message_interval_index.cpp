#include <orrery/scene/message_interval_index.hpp>

#include <orrery/base/sort.hpp>
#include <orrery/input/numbers.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/table/scope.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

/// A duration of magnitude m is less than 2^m.
constexpr std::size_t magnitudeCount = 65;
/// The maximum number of transfers examined per requested transfer.
constexpr std::size_t maxOversampling = 16;

Time getStartTime(const Transfer& transfer) {
    return std::min(transfer.sendTime, transfer.receiveTime);
}

Time getEndTime(const Transfer& transfer) {
    return std::max(transfer.sendTime, transfer.receiveTime);
}

std::size_t getBucketIndex(const Transfer& transfer) {
    const std::uint64_t duration =
        static_cast<std::uint64_t>(getEndTime(transfer)) - static_cast<std::uint64_t>(getStartTime(transfer));
    return (transfer.getKind() == Arrow::Kind::Message ? 0 : magnitudeCount) + std::bit_width(duration);
}

/// The transfers [`first`, `last`) of `bucket`, which may overlap the queried time range.
struct CandidateRange {
    std::span<const Transfer> bucket;
    std::size_t first;
    std::size_t last;
};

CandidateRange findCandidates(std::span<const Transfer> bucket, std::size_t magnitude, TimeSpan range) {
    const double maxDuration = std::ldexp(1.0, static_cast<int>(magnitude));
    const auto first = std::ranges::partition_point(bucket, [&](const Transfer& transfer) {
        return computeElapsed(getStartTime(transfer), range.first) >= maxDuration;
    });
    const auto last = std::ranges::upper_bound(bucket, range.last, {}, getStartTime);
    return {bucket, static_cast<std::size_t>(first - bucket.begin()), static_cast<std::size_t>(last - bucket.begin())};
}

/// Visits one transfer per block of `stride`, at a hashed offset to avoid aliasing with periodic patterns.
template <typename Visit> void visitSamples(std::size_t stride, const CandidateRange& candidates, Visit visit) {
    for (std::size_t block = candidates.first / stride; block * stride < candidates.last; ++block) {
        const std::uint64_t hash = block * 0x9e3779b97f4a7c15U;
        const std::size_t index = (block * stride) + ((((hash ^ (hash >> 29U)) * hash) >> 32U) % stride);
        if (index >= candidates.first && index < candidates.last) {
            visit(candidates.bucket[index]);
        }
    }
}

MessageIntervalIndex::Sample sampleBuckets(const CsrArray<Transfer>& buckets, std::size_t firstBucket, TimeSpan range,
                                           std::size_t maxCount, const std::function<bool(const Transfer&)>& filter) {
    std::vector<CandidateRange> candidateRanges;
    std::size_t candidateCount = 0;
    for (std::size_t magnitude = 0; magnitude < magnitudeCount; ++magnitude) {
        candidateRanges.push_back(findCandidates(buckets[firstBucket + magnitude], magnitude, range));
        candidateCount += candidateRanges.back().last - candidateRanges.back().first;
    }
    const auto sampleWithStride = [&](std::size_t stride) {
        MessageIntervalIndex::Sample sample{{}, stride};
        for (const CandidateRange& candidates : candidateRanges) {
            visitSamples(stride, candidates, [&](const Transfer& transfer) {
                if (getEndTime(transfer) >= range.first && filter(transfer)) {
                    sample.transfers.push_back(transfer);
                }
            });
        }
        return sample;
    };
    const std::size_t maxStride = std::bit_ceil((candidateCount + maxCount - 1) / maxCount);
    MessageIntervalIndex::Sample sample = sampleWithStride(maxStride);
    const std::size_t refinement =
        std::min({std::bit_floor(maxCount / (sample.transfers.size() + 1)), maxStride, maxOversampling});
    return refinement > 1 ? sampleWithStride(maxStride / refinement) : sample;
}

} // namespace

std::vector<LaneId> getLaneDisplayOrder(const Trace& trace) {
    std::vector<LaneId> lanes(trace.lanes.size());
    std::iota(lanes.begin(), lanes.end(), 0);
    const auto getStem = [](std::string_view name) { return name.substr(0, name.find_last_not_of("0123456789") + 1); };
    const auto firstEventLane = std::ranges::find_if(trace.lanes, isEventLane);
    std::vector<std::uint64_t> numbers;
    numbers.reserve(lanes.size());
    for (const Lane& lane : trace.lanes) {
        const std::string_view stem = getStem(lane.name);
        const std::optional<std::uint64_t> number = parseUnsigned(std::string_view(lane.name).substr(stem.size()));
        if (isEventLane(lane) && (!number || stem != getStem(firstEventLane->name))) {
            return lanes;
        }
        numbers.push_back(isEventLane(lane) ? number.value_or(0) : std::numeric_limits<std::uint64_t>::max());
    }
    std::ranges::stable_sort(lanes, {}, [&](LaneId lane) { return numbers[lane]; });
    return lanes;
}

Arrow::Kind Transfer::getKind() const {
    if (to == noEvent) {
        return Arrow::Kind::Unreceived;
    }
    return receiveTime < sendTime ? Arrow::Kind::Backward : Arrow::Kind::Message;
}

Buffer<Transfer> collectTransfers(const Trace& trace, NodeId root, const std::function<bool(const Transfer&)>& filter) {
    Buffer<Transfer> transfers;
    const auto isVisible = [&](EventId event) {
        return event == noEvent || (!trace.hasFlag(event, EventFlag::hidden) && isInSubtree(trace, root, event));
    };
    const auto addTransfer = [&](const Transfer& transfer) {
        if (isVisible(transfer.from) && isVisible(transfer.to) && filter(transfer)) {
            transfers.push_back(transfer);
        }
    };
    Buffer<bool> isReceived(trace.instants.size());
    Buffer<bool> isStartedByMessage(trace.at.starts.size());
    for (const auto [from, to] : trace.messages) {
        addTransfer({from, to, trace.at[from], trace.at[to]});
        if (from.isInstant()) {
            isReceived[from.row()] = true;
        }
        if (to.source() == EventId::Source::Start) {
            isStartedByMessage[to.row()] = true;
        }
    }
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        if (trace.instants.kind[row] == EventKind::Send && !isReceived[row]) {
            addTransfer({EventId::instant(row), noEvent, trace.at.instants[row], trace.at.instants[row]});
        }
    }
    for (NodeId node = 1; node < std::min(trace.at.starts.size(), trace.nodes.lane.size()); ++node) {
        const NodeId parent = trace.tree.parent(node);
        const Column<LaneId>& lanes = trace.nodes.lane;
        if (lanes[parent] != lanes[node] && lanes[parent] != noLane && lanes[node] != noLane &&
            !isStartedByMessage[node] && !trace.hasFlag(parent, NodeFlag::synthetic)) {
            const Time start = trace.at.starts[node];
            const Time spawnTime = std::max(trace.at.starts[parent], std::min(start, trace.at.ends[parent]));
            addTransfer({EventId::startOf(parent), EventId::startOf(node), spawnTime, start});
        }
    }
    return transfers;
}

MessageIntervalIndex::MessageIntervalIndex(std::span<const Transfer> transfers) {
    const Buffer<std::uint32_t> order =
        sortIndexes(transfers.size(), [&](std::uint32_t index) { return getStartTime(transfers[index]); });
    buckets_ = CsrArray<Transfer>(2 * magnitudeCount, [&](auto put) {
        for (const std::uint32_t index : order) {
            put(getBucketIndex(transfers[index]), transfers[index]);
        }
    });
}

MessageIntervalIndex::Sample
MessageIntervalIndex::queryRange(TimeSpan range, std::size_t maxCount,
                                 const std::function<bool(const Transfer&)>& filter) const {
    Sample sample = sampleBuckets(buckets_, 0, range, maxCount + 1, filter);
    const Sample anomalous = sampleBuckets(buckets_, magnitudeCount, range, (maxCount / 3) + 1, filter);
    sample.transfers.insert(sample.transfers.end(), anomalous.transfers.begin(), anomalous.transfers.end());
    return sample;
}

Path addArc(Scene& scene, Point from, Point to, const Rect& viewport, double curvature) {
    const double maxLength = viewport.getWidth() + viewport.getHeight();
    if (const double distance = getLength(to - from); distance > maxLength) {
        const bool startsInView = viewport.contains(from);
        (startsInView ? to : from) =
            interpolatePoint(from, to, startsInView ? maxLength / distance : 1 - (maxLength / distance));
    }
    const Point chord = to - from;
    const Point control = interpolatePoint(from, to, 0.5) + Point{chord.y, -chord.x} * curvature;
    std::array<Point, 17> points{};
    const std::size_t segmentCount = std::min(points.size() - 1, 2 + static_cast<std::size_t>(getLength(chord) / 24));
    for (std::size_t segment = 0; segment <= segmentCount; ++segment) {
        const double t = static_cast<double>(segment) / static_cast<double>(segmentCount);
        points.at(segment) = interpolatePoint(interpolatePoint(from, control, t), interpolatePoint(control, to, t), t);
    }
    return scene.addPath(std::span(points).first(segmentCount + 1));
}

} // namespace orrery

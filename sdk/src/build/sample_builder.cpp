#include "function_labels.hpp"
#include "sample_builder_impl.hpp"

#include <orrery/build/sample_remapping.hpp>
#include <orrery/build/trace_builder.hpp>

#include <algorithm>
#include <stdexcept>

namespace orrery {
namespace {

void checkSampleBuilderId(std::uint32_t id, std::size_t count, const char* parameterName) {
    if (id >= count) {
        throw std::out_of_range(std::string(parameterName) + ' ' + std::to_string(id) + " is out of range (count " +
                                std::to_string(count) + ')');
    }
}

Buffer<Time> computeSampleEndTimes(const SampleSet& samples) {
    Buffer<Time> endTimes = samples.time.copy();
    for (std::size_t next = 1; next < endTimes.size(); ++next) {
        if (samples.lane.valueOr(next, noLane) == samples.lane.valueOr(next - 1, noLane)) {
            endTimes[next - 1] = samples.time[next];
        }
    }
    return endTimes;
}

} // namespace

SampleBuilder::SampleBuilder(TraceBuilder& builder) : impl_(std::make_unique<Impl>(builder)) {}

SampleBuilder::~SampleBuilder() = default;

FrameId SampleBuilder::getOrAddFrame(const FrameDescription& description) {
    TraceBuilder& builder = impl_->builder;
    const StackFrame frame{builder.intern(description.function),
                           builder.intern(description.file),
                           builder.intern(description.module),
                           description.functionLine,
                           description.line,
                           description.isSynthetic};
    const auto [entry, isNew] = impl_->frameIds.try_emplace(
        {frame.label, frame.file, frame.module, frame.functionLine, frame.line, frame.isSynthetic ? 1U : 0U},
        static_cast<FrameId>(impl_->frames.size()));
    if (isNew) {
        impl_->frames.push_back(frame);
    }
    return entry->second;
}

CallSiteId SampleBuilder::getOrAddCallSite(CallSiteId parent, FrameId frame) {
    // A first callee usually has the id `parent + 1`, and then needs no entry in `callSiteIds`.
    const CallSiteId next = parent + 1;
    const auto newId = static_cast<CallSiteId>(impl_->callSites.size());
    if (next < newId && impl_->callSites[next].parent == parent && impl_->callSites[next].frame == frame) {
        return next;
    }
    const CallSiteId id = next == newId ? newId : impl_->callSiteIds.insert(makePairKey(frame, parent), newId);
    return id == newId ? impl_->appendCallSite(parent, frame) : id;
}

CallSiteId SampleBuilder::addCallSite(CallSiteId parent, FrameId frame) {
    const CallSiteId id = impl_->appendCallSite(parent, frame);
    impl_->hasOwnNode.put(id, true);
    return id;
}

void SampleBuilder::addSample(CallSiteId callSite, double weight, Time time, LaneId lane) {
    checkSampleBuilderId(callSite, impl_->callSites.size(), "callSite");
    impl_->appendSample(callSite, weight, time, lane);
}

void SampleBuilder::addIdleSample(Time time, LaneId lane) {
    if (time != never) {
        impl_->appendSample(noCallSite, 0, time, lane);
    }
}

void SampleBuilder::addLineHits(CallSiteId callSite, std::uint32_t line, double hitCount, double totalHitCount) {
    checkSampleBuilderId(callSite, impl_->callSites.size(), "callSite");
    if (const double fraction = hitCount / totalHitCount; hitCount > 0 && fraction > 0 && fraction <= 1) {
        impl_->lineFractions.push_back({callSite, line, fraction});
    }
}

CallSiteId SampleBuilder::Impl::appendCallSite(CallSiteId parent, FrameId frame) {
    checkSampleBuilderId(frame, frames.size(), "frame");
    if (parent != noCallSite) {
        checkSampleBuilderId(parent, callSites.size(), "parent");
    }
    callSites.push_back({parent, frame});
    return static_cast<CallSiteId>(callSites.size() - 1);
}

void SampleBuilder::Impl::appendSample(CallSiteId callSite, double weight, Time time, LaneId lane) {
    if (time != never) {
        times.put(weights.size(), time, never);
    }
    if (lane != noLane) {
        lanes.put(weights.size(), lane, noLane);
    }
    sampleCallSites.push_back(callSite);
    weights.push_back(weight);
}

SampleSet SampleBuilder::Impl::finishSamples() {
    assignFunctionLabels(frames, builder);
    std::ranges::stable_sort(lineFractions, {}, &LineFraction::callSite);
    if (times.size() < weights.size() || std::ranges::count(times, never) > 0) {
        times = {};
    }
    lanes.resize(lanes.empty() ? 0 : weights.size(), noLane);
    SampleSet samples;
    samples.frames = std::move(frames);
    samples.callSites = std::move(callSites);
    samples.lineFractions = std::move(lineFractions);
    samples.callSite = std::move(sampleCallSites);
    samples.weight = std::move(weights);
    samples.time = std::move(times);
    samples.lane = std::move(lanes);
    samples = sortSamples(std::move(samples));
    samples.endTime = computeSampleEndTimes(samples);
    const std::shared_ptr<const SampleSet> withoutIdle =
        selectSamples(samples, [&](std::size_t sample) { return samples.callSite[sample] != noCallSite; });
    if (withoutIdle != nullptr) {
        return *withoutIdle;
    }
    SampleSet stacksOnly;
    stacksOnly.frames = samples.frames;
    stacksOnly.callSites = samples.callSites;
    return stacksOnly;
}

} // namespace orrery

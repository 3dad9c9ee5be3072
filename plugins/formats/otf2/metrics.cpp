#include "metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::otf2 {
namespace {

/// A metric's unit is free text. Score-P writes "#" for a count.
std::string_view normalizeMetricUnit(std::string_view unit) {
    using Spelling = std::pair<std::string_view, std::string_view>;
    constexpr auto spellings = std::to_array<Spelling>({{"#", ""},
                                                        {"B", "bytes"},
                                                        {"byte", "bytes"},
                                                        {"Byte", "bytes"},
                                                        {"Bytes", "bytes"},
                                                        {"sec", "s"},
                                                        {"seconds", "s"},
                                                        {"usec", "us"}});
    const auto* const found = std::ranges::find(spellings, unit, &Spelling::first);
    return found == spellings.end() ? unit : found->second;
}

} // namespace

bool MetricCounters::addValue(const MetricValue& value, Time time, LaneId recorderLane) {
    const std::uint32_t memberId = memberIds_.getOrAssignId(makePairKey(value.memberIndex, value.metric));
    const std::uint32_t index = seriesIndexes_.getOrAssignId(makePairKey(recorderLane, memberId));
    if (index == series_.size()) {
        series_.push_back(makeSeries(value, recorderLane));
    }
    Series& series = series_[index];
    if (series.member == nullptr) {
        return false;
    }
    const Time previousTime = std::min(std::exchange(series.previousTime, time), time);
    const double scaledValue = series.member->exponent < 0 ? value.value / series.scale : value.value * series.scale;
    if (!std::isfinite(scaledValue)) {
        return false;
    }
    // A counter holds each value until its next sample.
    builder_.addCounterSample(series.counter, series.member->describesLastInterval ? previousTime : time, scaledValue);
    return true;
}

MetricCounters::Series MetricCounters::makeSeries(const MetricValue& value, LaneId recorderLane) {
    const auto instance = definitions_.metricInstances.find(value.metric);
    const bool isInstance = instance != definitions_.metricInstances.end();
    const auto members = definitions_.metricClasses.find(isInstance ? instance->second.metricClass : value.metric);
    if (members == definitions_.metricClasses.end() || value.memberIndex >= members->second.size()) {
        return {};
    }
    const auto found = definitions_.metricMembers.find(members->second[value.memberIndex]);
    if (found == definitions_.metricMembers.end()) {
        return {};
    }
    const MetricMember& member = found->second;
    const LaneId scopeLane = isInstance ? getOrAddScopeLane(instance->second) : noLane;
    const std::string name = definitions_.getString(member.name);
    const CounterId counter = builder_.getOrAddCounter(name.empty() ? "metric " + std::to_string(found->first) : name,
                                                       scopeLane == noLane ? recorderLane : scopeLane,
                                                       normalizeMetricUnit(definitions_.getString(member.unit)));
    return {&member, counter, std::pow(member.base, std::abs(static_cast<double>(member.exponent)))};
}

LaneId MetricCounters::getOrAddScopeLane(const MetricInstance& instance) {
    const auto scopeId = static_cast<std::uint32_t>(instance.scopeId);
    switch (instance.scope) {
    case MetricInstance::Scope::Location: return lanes_.getLocationLane(instance.scopeId);
    case MetricInstance::Scope::Process: return lanes_.getOrAddProcessLane(scopeId);
    case MetricInstance::Scope::SystemTreeNode: return lanes_.getOrAddSystemLane(scopeId);
    default: return noLane;
    }
}

} // namespace orrery::otf2

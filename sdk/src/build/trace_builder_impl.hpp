#pragma once

#include "counter_builder.hpp"

#include <orrery/build/keys.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>

#include <optional>
#include <unordered_map>

namespace orrery {

/// The TraceBuilder state that no inline method accesses.
struct TraceBuilder::Impl {
    /// Accumulates the names, lanes, groups, columns and tables.
    Trace trace;
    std::optional<ValueRule> valueRule;
    SiblingOrder siblingOrder = SiblingOrder::Added;
    Buffer<std::int64_t> siblingKeys;
    std::unordered_map<StringId, LaneId> lanesByName;
    /// Keyed by parent (high 32 bits) and name id.
    std::unordered_map<std::uint64_t, GroupId> groupsByName;
    /// Keyed by name: the index in Trace::details and in Trace::problems.
    std::unordered_map<std::string, std::size_t> detailIndexes;
    std::unordered_map<std::string, std::size_t> problemIndexes;
    std::vector<CounterBuffer> counters;
    /// Keyed by lane and name id.
    KeyMap counterIds;
    std::unique_ptr<SampleBuilder> sampleBuilder;
    std::vector<Amendment> amendments;
};

} // namespace orrery

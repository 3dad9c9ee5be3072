#pragma once

#include <orrery/table/scope.hpp>

#include <string>
#include <vector>

namespace orrery {

/// A scope without the ids of any one trace, so that the pipeline can resolve it at whichever stage needs it.
struct ScopeRequest {
    /// The texts of --from, --to and --lanes; empty if omitted.
    std::string from{};
    std::string to{};
    std::string lanePattern{};
    /// The exact names of selected lanes, in ascending order. They replace `lanePattern`.
    std::vector<std::string> laneNames{};
    /// The root, as a node of the trace as loaded.
    NodeId rootOrigin = 0;

    [[nodiscard]] bool isEmpty() const { return *this == ScopeRequest(); }
    bool operator==(const ScopeRequest&) const = default;
};

/// A ScopeRequest in terms of one trace.
struct ResolvedScope {
    Scope scope;
    /// The result of computeTimeOrigin(), and its unit.
    Time timeOrigin = 0;
    std::string timeUnit;
    /// The result of formatScope().
    std::string description;
};

/// Throws UsageError, naming the flag, if `request` is invalid for `trace`.
ResolvedScope resolveScope(const ScopeRequest& request, const Trace& trace);

/// Returns `request` for `secondTrace`, a run that is compared with the one in which `request` gave `resolved`. If the
/// range misses `secondTrace`, the runs have different clocks, so the range is taken at the same offsets from its
/// start.
ScopeRequest adaptScopeRequest(ScopeRequest request, const ResolvedScope& resolved, const Trace& secondTrace);

/// Returns `request` narrowed to `selection`, a scope of `trace`. `trace` is already restricted to `request`.
ScopeRequest narrowScopeRequest(ScopeRequest request, const Trace& trace, const Scope& selection);

/// Returns text such as "41.412 s to 41.462 s (50 ms), 3 lanes", or "" for the whole trace. Times count from `origin`.
std::string formatScope(const Trace& trace, const Scope& scope, Time origin);

/// Throws UsageError, naming `flag`, unless `node` is in `range`.
void validateNodeId(const std::string& flag, NodeId node, NodeRange range);

} // namespace orrery

#pragma once

#include <orrery/table/scope.hpp>

#include <cstdint>

namespace orrery {

class Progress;

/// What restrictToScope() does with the data that surrounds a scope.
enum class ScopeContext : std::uint8_t {
    /// An ancestor that is outside the scope stays, as a synthetic node without a self value. So do the tables and
    /// details, which describe the whole trace.
    Keep,
    /// They are all removed, as for a file that others will read.
    Omit,
};

/// Returns the part of `trace` that is in `scope`, with the values of clipValues(). Nodes::origin leads to the old ids.
///
/// Slices are cut at the ends of the time range. A counter starts with the value in force at `scope.from`, and so does
/// a suspension. Other lanes, samples and nodes are removed, as are the messages that have an endpoint outside the
/// scope, whose sends become marks; other instants are hidden. Counters belong to no subtree. A total column, which
/// cannot be clipped, is removed. The root always remains, so the result of an empty scope is valid.
Trace restrictToScope(const Trace& trace, const Scope& scope, const Progress& progress,
                      ScopeContext context = ScopeContext::Keep);

} // namespace orrery

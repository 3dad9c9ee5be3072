#pragma once

#include <orrery/table/scope.hpp>

#include <span>

namespace orrery {

/// See TableEntry for the meaning of the members.
struct BuiltInTable {
    /// The table keeps a copy of what it needs.
    using Builder = Table (*)(const Trace& trace, const Scope& scope, const Progress& progress);

    const char* name;
    const char* title;
    bool (*appliesTo)(const Trace& trace);
    Builder build;
    Builder buildRanking = nullptr;
    bool describesWholeTrace = false;
    bool followsStatistics = false;
};

/// Returns the tables that need no plugin.
std::span<const BuiltInTable> getBuiltInTables();

} // namespace orrery

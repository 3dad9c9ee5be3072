#pragma once

#include <orrery/table/scope.hpp>

namespace orrery {

/// Returns the table `labels`, by descending self value.
Table buildLabelsTable(const Trace& trace, const Scope& scope, const Progress& progress);

/// Like buildLabelsTable(), with only the columns that fit a terminal.
Table buildLabelRanking(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery

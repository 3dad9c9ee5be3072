#pragma once

#include <orrery/model/trace.hpp>

#include <algorithm>

namespace orrery {

/// Returns the first node column of `trace` that has `role`, or nullptr.
inline const ExtraColumn* findNodeColumn(const Trace& trace, ExtraColumn::Role role) {
    const auto found = std::ranges::find_if(trace.columns, [&](const ExtraColumn& column) {
        return column.role == role && column.subject == ExtraColumn::Subject::Nodes;
    });
    return found == trace.columns.end() ? nullptr : &*found;
}

} // namespace orrery

#pragma once

#include <orrery/model/samples.hpp>
#include <orrery/table/sample_scope.hpp>

namespace orrery {

/// Calls `visit(sampleIndex)` for each sample of `trace` that is in `scope` and that no transform has removed.
template <typename Visit> void forEachScopedSample(const Trace& trace, const Scope& scope, Visit visit) {
    for (std::size_t sample = 0; trace.samples && sample < trace.samples->size(); ++sample) {
        if (containsSample(trace, scope, sample)) {
            visit(sample);
        }
    }
}

} // namespace orrery

#pragma once

#include <orrery/plugin/transform.hpp>

namespace orrery::spans {

/// The node column that holds the trace id of each span.
inline constexpr std::string_view traceIdColumnName = "trace_id";

/// The table of requests: one row for the spans that share a trace id, longest first.
class TracesReport final : public ScopedReport {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"traces", "The requests of a distributed trace, longest first"};
    }
    [[nodiscard]] bool appliesTo(const Trace& trace) const override;
    [[nodiscard]] Table makeForScope(const Trace& trace, const Scope& scope, const Settings& settings,
                                     const Progress& progress) const override;
};

} // namespace orrery::spans

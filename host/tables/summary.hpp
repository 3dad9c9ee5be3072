#pragma once

#include "tables/aggregation.hpp"
#include "tables/statistics.hpp"

#include <orrery/model/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

/// The overall statistics of a scope, for `stats` and the inspector. Keeps a reference to the trace.
class TraceSummary {
public:
    /// Terminal omits the counts that are 0. Inspector has a fixed set of rows, so that two runs line up.
    enum class Style : std::uint8_t { Terminal, Inspector };
    /// Pairs of a name and escaped text.
    using Rows = std::vector<std::pair<std::string, std::string>>;

    /// Counts the nodes that are suspended at `animationTime`, if it is given.
    explicit TraceSummary(const Trace& trace, const Scope& scope = {}, std::optional<Time> animationTime = {});

    [[nodiscard]] Rows formatRows(Style style) const;
    /// Returns the members of `stats --json`, except for the tables.
    [[nodiscard]] Value::Map exportFields() const;

private:
    const Trace& trace_;
    TraceCounts counts_;
    double totalValue_;
    double cpuTime_ = unrecorded;
    std::optional<TimeSpan> timeSpan_;
    std::uint64_t counterCount_ = 0;
    std::uint32_t laneCount_ = 0;
    std::uint32_t suspendedCount_ = 0;
    std::string hiddenContent_;
};

} // namespace orrery

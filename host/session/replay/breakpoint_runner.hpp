#pragma once

#include "session/job_runner.hpp"
#include "session/replay/breakpoints.hpp"

#include <optional>
#include <utility>

namespace orrery {

class Session;

/// Moves the replay to the hit of a breakpoint in the first view, selects it, and reports it in the status message.
class BreakpointRunner {
public:
    explicit BreakpointRunner(Session& session) : session_(session) {}

    /// Returns whether the replay is ready and, for Match and Binding, there are matches or a selected variable.
    [[nodiscard]] bool canRunTo(Breakpoint breakpoint) const;
    /// Starts a job that finds the next hit in `direction`. Forward from the end of the replay, it restarts at the
    /// beginning, as Playback::play() does. A Binding is found wherever it is.
    void runTo(Breakpoint breakpoint, Direction direction);

private:
    [[nodiscard]] Time getStartTime(Breakpoint breakpoint, Direction direction) const;
    void stopAtHit(Breakpoint breakpoint, const BreakpointHit& hit);

    Session& session_;
    /// Where the last run stopped, so that a hit at an end of the replay is not found twice.
    std::optional<std::pair<Breakpoint, Time>> lastHit_;
    Job job_;
};

} // namespace orrery

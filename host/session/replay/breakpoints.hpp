#pragma once

#include "compose/frame_composer.hpp"
#include "compose/search.hpp"
#include "session/replay/playback.hpp"

#include <cstdint>
#include <optional>

namespace orrery {

/// What the replay can run to. An error occurs when its node ends, and a matching node when it starts.
enum class Breakpoint : std::uint8_t { Suspension, Error, Match, Binding };

struct BreakpointHit {
    Time time = never;
    EventId event = noEvent;
    /// The number of hits at `time`.
    std::size_t hitCount = 1;
};

/// Returns the hit under the root of `composer` that is nearest to `startTime` in `direction`, and may be at that
/// animation time. Match and Binding refer to `matches`. Takes time linear in the trace.
std::optional<BreakpointHit> findBreakpointHit(const FrameComposer& composer, const SearchMatches& matches,
                                               Breakpoint breakpoint, Direction direction, Time startTime,
                                               const Progress& progress);

} // namespace orrery

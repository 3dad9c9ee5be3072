#pragma once

#include "compose/frame_composer.hpp"

#include <span>
#include <vector>

namespace orrery {

/// See RenderState::time and RenderState::phase.
struct ReplayPosition {
    Time time = never;
    double phase = 0;
};

/// Replays several panels together. It counts in the animation time of the first panel that has timestamps.
/// Panels of one run show the same time, and separate runs start together. Logical and recorded time have no common
/// unit, so a panel with the other kind of time shows the same fraction of its span.
class ReplayClock {
public:
    ReplayClock() = default;
    ReplayClock(std::span<const FrameComposer> composers, bool areSeparateRuns);

    /// Returns the span in which any panel changes.
    [[nodiscard]] TimeSpan getSpan() const { return span_; }
    /// Returns what the panel `panelIndex` shows at `position`; the time is `never` from the end of its span.
    [[nodiscard]] ReplayPosition convertPosition(std::size_t panelIndex, ReplayPosition position) const;

private:
    struct PanelScale {
        TimeSpan panelSpan;
        /// The clock's time at `panelSpan.first`.
        Time start = 0;
        /// The panel's time units per unit of the clock; 0 for a panel without timestamps.
        long double rate = 1;
    };

    TimeSpan span_{};
    std::vector<PanelScale> scales_;
};

} // namespace orrery

#pragma once

#include "compose/replay_clock.hpp"
#include "session/replay/playback.hpp"

#include <cstddef>
#include <functional>

namespace orrery {

class LivePipeline;
struct ReplayIndex;

/// The playback state of the open document, and the time that each of its views displays.
class ReplayController {
public:
    ReplayController(const LivePipeline& pipeline, std::function<void()> onChanged);

    [[nodiscard]] const Playback& getPlayback() const { return playback_; }
    /// Returns the first view's replay index, or null until it is built.
    [[nodiscard]] const ReplayIndex* getReplayIndex() const;
    /// Returns the animation time displayed in the view `viewIndex`; `never` at the end of its run.
    [[nodiscard]] Time getViewTime(std::size_t viewIndex) const { return getViewPosition(viewIndex).time; }
    [[nodiscard]] ReplayPosition getViewPosition(std::size_t viewIndex) const;
    /// Applies `update` to the playback state, then calls `onChanged`.
    void updatePlayback(const std::function<void(Playback&)>& update);

    // For the owner. These do not call `onChanged`.
    void reset() { playback_ = {}; }
    /// Sets the playback span to that of the document's ReplayClock.
    void updateSpan();
    /// `seconds` is wall-clock time.
    void advanceTime(double seconds);

private:
    const LivePipeline& pipeline_;
    std::function<void()> onChanged_;
    Playback playback_;
};

} // namespace orrery

#include "session/replay/replay_controller.hpp"

#include "session/document/live_pipeline.hpp"

namespace orrery {

ReplayController::ReplayController(const LivePipeline& pipeline, std::function<void()> onChanged)
    : pipeline_(pipeline), onChanged_(std::move(onChanged)) {}

const ReplayIndex* ReplayController::getReplayIndex() const {
    return pipeline_.getViews().empty() ? nullptr : pipeline_.getViews().front().replayIndex.get();
}

ReplayPosition ReplayController::getViewPosition(std::size_t viewIndex) const {
    const Document& document = *pipeline_.getDocument();
    return document.views[viewIndex].replayIndex
               ? document.replayClock.convertPosition(viewIndex, {playback_.getTime(), playback_.getPhase()})
               : ReplayPosition();
}

void ReplayController::updatePlayback(const std::function<void(Playback&)>& update) {
    update(playback_);
    onChanged_();
}

void ReplayController::updateSpan() {
    const Document* const document = pipeline_.getDocument();
    playback_.setSpan(document == nullptr ? TimeSpan() : document->replayClock.getSpan());
}

void ReplayController::advanceTime(double seconds) {
    if (getReplayIndex() != nullptr) {
        playback_.advanceTime(seconds);
    }
}

} // namespace orrery

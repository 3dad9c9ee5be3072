#pragma once

#include "compose/frame_composer.hpp"

#include <vector>

namespace orrery {

struct ImagePanel {
    FrameComposer composer;
    /// Its size is that of the panel.
    RenderState state;
};

/// The content of an image file.
struct ImageRequest {
    std::vector<ImagePanel> panels;
    /// These two apply to a GIF; see ReplayClock.
    bool areSeparateRuns = false;
    Time replayEnd = never;
};

} // namespace orrery

#pragma once

#include "export/byte_sink.hpp"
#include "export/image_request.hpp"

namespace orrery {

/// Writes a looping replay from the start to `request.replayEnd`. Throws Error if no panel has timestamps.
void writeReplayGif(const ImageRequest& request, ByteSink& sink, const Progress& progress);

} // namespace orrery

#pragma once

#include "message_indexes.hpp"
#include "timeline_transform.hpp"

namespace orrery::timeline {

/// Adds the messages that `frame.messageFilter` selects, and a caption if they are not all.
void addArrows(Scene& scene, const RowLayout& rows, const MessageIndexes& messages, const TimelineTransform& transform,
               const FrameParams& frame);

} // namespace orrery::timeline

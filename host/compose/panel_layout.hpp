#pragma once

#include "compose/frame_composer.hpp"

#include <span>
#include <vector>

// How the panels of a view share a window or an image.
namespace orrery {

/// Returns the member `composer` of each element of `panels`.
template <typename Panels> std::vector<FrameComposer> collectComposers(const Panels& panels) {
    std::vector<FrameComposer> composers;
    composers.reserve(panels.size());
    for (const auto& panel : panels) {
        composers.push_back(panel.composer);
    }
    return composers;
}

/// Returns whether the scene of `composer` shows time along a horizontal axis.
bool hasTimeAxis(const FrameComposer& composer);

/// Returns true if there are several panels and each has a time axis. Other panels are side by side.
bool arePanelsStacked(std::span<const FrameComposer> composers);

/// Returns the size of each panel, such that together they fill `imageSize`.
std::vector<Size> computePanelSizes(std::span<const FrameComposer> composers, Size imageSize);

} // namespace orrery

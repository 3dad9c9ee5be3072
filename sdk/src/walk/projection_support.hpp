#pragma once

#include <orrery/walk/depth_scale.hpp>

namespace orrery {

/// The padding inside the viewport's edge, and the overdraw beyond it, in pixels.
inline constexpr double viewportMargin = 12;

inline double getGapAt(const DepthScale& depthScale, double depth) {
    return depthScale.getGapAfter(depthScale.findLevel(depth));
}

} // namespace orrery

#pragma once

#include "compose/draw_list.hpp"
#include "paint/canvas.hpp"

#include <array>
#include <span>

namespace orrery {

struct BadgeName {
    Badge badge;
    const char* text;
};

/// In painting order, so the most important is last.
inline constexpr std::array badgeNames{BadgeName{Badge::Moved, "moved or dropped"},
                                       BadgeName{Badge::Incomplete, "not entered"},
                                       BadgeName{Badge::Suspended, "suspended"},
                                       BadgeName{Badge::Match, "match"},
                                       BadgeName{Badge::Error, "error"},
                                       BadgeName{Badge::Selected, "selected"}};

/// Each badge has a distinct shape, so that none relies on color.
void paintBadges(const Canvas& canvas, const Theme& theme, Badge badge, std::span<const Point> positions,
                 double radius);

/// Returns the label slot of `mark`, shortened if its badges take the end of it.
LabelSlot getSlotBesideBadges(const Mark& mark, const MarkStyle& markStyle);

/// Paints the badges of all marks. With more badges, they are smaller and overlapping ones are dropped.
void paintBadges(const Canvas& canvas, const DrawList& drawList);

} // namespace orrery

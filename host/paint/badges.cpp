#include "paint/badges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <unordered_set>

namespace orrery {
namespace {

/// Smaller badges have no outline.
constexpr double minOutlinedRadius = 4;
/// The part of a label slot that a badge takes, in pixels.
constexpr double badgeSlotWidth = 16;

void addBadgeShape(const Canvas& canvas, Badge badge, Point center, double badgeRadius) {
    const double halfDiagonal = badgeRadius * 1.2;
    if (badge == Badge::Suspended) {
        canvas.addPolygon({center + Point{0, -halfDiagonal}, center + Point{halfDiagonal, 0},
                           center + Point{0, halfDiagonal}, center + Point{-halfDiagonal, 0}});
    } else if (badge == Badge::Moved) {
        canvas.addPolygon({center + Point{0, -badgeRadius}, center + Point{badgeRadius, badgeRadius * 0.7},
                           center + Point{-badgeRadius, badgeRadius * 0.7}});
    } else {
        canvas.addCircle(center, badgeRadius);
    }
}

void paintBadge(const Canvas& canvas, const Theme& theme, Badge badge, Point center, double badgeRadius) {
    const auto fillShape = [&](Color color, double margin) {
        addBadgeShape(canvas, badge, center, badgeRadius + margin);
        canvas.fill(color);
    };
    if (badge == Badge::Selected || badge == Badge::Incomplete) {
        const double radius = badge == Badge::Selected ? badgeRadius + 3 : badgeRadius;
        canvas.addCircle(center, radius);
        canvas.stroke(theme.background, 4.5);
        canvas.addCircle(center, radius);
        canvas.stroke(badge == Badge::Selected ? theme.selection : theme.mutedText, 2);
        return;
    }
    if (badgeRadius >= minOutlinedRadius || badge == Badge::Match) {
        fillShape(badge == Badge::Match ? Color::fromRgb(0x161b26) : theme.background,
                  badgeRadius >= minOutlinedRadius ? 1.3 : 0.7);
    }
    switch (badge) {
    case Badge::Suspended: fillShape(theme.suspended, 0); break;
    case Badge::Match: fillShape(theme.match, 0); break;
    case Badge::Moved: fillShape(theme.mutedText, 0); break;
    default:
        fillShape(theme.error, 0.5);
        for (const double slope : {-0.5, 0.5}) {
            canvas.addPolyline(std::array{center - Point{badgeRadius / 2, badgeRadius * slope},
                                          center + Point{badgeRadius / 2, badgeRadius * slope}});
        }
        canvas.stroke(Color::fromRgb(0xffffff), badgeRadius / 3.5);
    }
}

/// A wide band is selected with an outline, because a ring would hide its label.
bool isWideBand(const Mark& mark) {
    constexpr double minWidth = 40;
    return mark.kind == Mark::Kind::Node && !mark.band.empty() &&
           mark.label.placement == LabelSlot::Placement::Inside && mark.label.maxWidth >= minWidth;
}

/// Returns the badges of `mark` that are at the end of its label slot, where they cover no text, as a bit set.
unsigned getBadgesInSlot(const Mark& mark, const MarkStyle& markStyle) {
    const unsigned badges = markStyle.badges & ~(1U << static_cast<unsigned>(Badge::Selected));
    const bool hasSpace = !mark.band.empty() && mark.label.placement == LabelSlot::Placement::Inside &&
                          std::isfinite(mark.label.maxWidth) &&
                          mark.label.maxWidth >= badgeSlotWidth * std::popcount(badges);
    return hasSpace ? badges : 0;
}

/// Returns the point `distance` pixels from the center of `slot`, in the direction of its text.
Point moveAlongSlot(const LabelSlot& slot, double distance) {
    const double angle = std::remainder(slot.angle, std::numbers::pi);
    return slot.position + Point{std::cos(angle), std::sin(angle)} * distance;
}

Point getBadgePosition(const Mark& mark, const MarkStyle& markStyle, Badge badge, const Rect& plotArea) {
    const unsigned remainingBadges = getBadgesInSlot(mark, markStyle) >> static_cast<unsigned>(badge);
    if ((remainingBadges & 1U) == 0) {
        return mark.position;
    }
    const double inset = badgeSlotWidth * (std::popcount(remainingBadges) - 0.5);
    const Point position = moveAlongSlot(mark.label, (mark.label.maxWidth / 2) - inset);
    // A band may extend beyond the side of the plot area.
    return {std::min(position.x, plotArea.right - inset), position.y};
}

void paintSelectionOutline(const Canvas& canvas, const DrawList& drawList, const Band& band) {
    cairo_save(canvas.getContext());
    canvas.addRect(drawList.plotArea);
    cairo_clip(canvas.getContext());
    canvas.addBand(drawList.scene[band.inner], drawList.scene[band.outer]);
    canvas.stroke(drawList.theme->selection, 2.5);
    cairo_restore(canvas.getContext());
}

/// Keeps one position per grid cell of `cellSize` pixels; more would only overlap.
std::vector<Point> decimatePositions(const std::vector<Point>& positions, double cellSize) {
    std::unordered_set<std::int64_t> occupiedCells;
    std::vector<Point> kept;
    for (const Point center : positions) {
        if (occupiedCells.insert((std::llround(center.y / cellSize) << 32U) + std::llround(center.x / cellSize))
                .second) {
            kept.push_back(center);
        }
    }
    return kept;
}

} // namespace

void paintBadges(const Canvas& canvas, const Theme& theme, Badge badge, std::span<const Point> positions,
                 double radius) {
    for (const Point center : positions) {
        paintBadge(canvas, theme, badge, center, radius);
    }
}

LabelSlot getSlotBesideBadges(const Mark& mark, const MarkStyle& markStyle) {
    LabelSlot slot = mark.label;
    const double badgesWidth = badgeSlotWidth * std::popcount(getBadgesInSlot(mark, markStyle));
    slot.position = moveAlongSlot(slot, -badgesWidth / 2);
    slot.maxWidth -= badgesWidth;
    return slot;
}

void paintBadges(const Canvas& canvas, const DrawList& drawList) {
    for (const BadgeName& kind : badgeNames) {
        std::vector<Point> positions;
        for (MarkId mark = 0; mark < drawList.markStyles.size(); ++mark) {
            const Mark& sceneMark = drawList.scene.marks[mark];
            if (!drawList.markStyles[mark].hasBadge(kind.badge) || !drawList.markStyles[mark].isVisible) {
                continue;
            }
            if (kind.badge == Badge::Selected && isWideBand(sceneMark)) {
                paintSelectionOutline(canvas, drawList, sceneMark.band);
            } else if (const Point position =
                           getBadgePosition(sceneMark, drawList.markStyles[mark], kind.badge, drawList.plotArea);
                       drawList.plotArea.contains(position)) {
                positions.push_back(position);
            }
        }
        const double crowdedRadius = positions.size() > 300 ? 2.2 : 3.6;
        const double radius = positions.size() > 40 ? crowdedRadius : 5.5;
        const double cellSize = std::max(radius, std::sqrt(static_cast<double>(positions.size())) / 6);
        paintBadges(canvas, *drawList.theme, kind.badge, decimatePositions(positions, cellSize), radius);
    }
}

} // namespace orrery

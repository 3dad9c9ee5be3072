#include "paint/labels.hpp"

#include "paint/badges.hpp"
#include "paint/occupancy_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <unordered_map>

namespace orrery {
namespace {

using Placement = LabelSlot::Placement;

/// One label is attempted per this many square pixels, because text shaping is slow.
constexpr double areaPerLabel = 4000;
/// The same for LabelDensity::Full.
constexpr double areaPerInsideLabel = 500;
constexpr double maxUnboxedLabelWidth = 190;
constexpr int maxLabelRepeats = 3;
/// One callout is attempted per this many square pixels.
constexpr double areaPerCallout = 200'000;
constexpr std::size_t minCalloutCount = 7;
constexpr double maxCalloutWidth = 230;
constexpr double badgeClearance = 5;
constexpr double adjacentCalloutDistance = 13;
/// With more marks than this, a label with a negative priority is drawn only inside its mark.
constexpr std::ptrdiff_t maxSparseMarkCount = 80;
/// Angles are quantized, because glyphs are rendered again for each angle.
constexpr double angleStep = std::numbers::pi / 90;

/// Returns dark or white text, whichever has the higher contrast ratio on `fill`.
Color chooseTextColor(Color fill) {
    const auto toLinear = [](double channel) { return std::pow(channel / 255, 2.2); };
    const double luminance =
        (0.2126 * toLinear(fill.red)) + (0.7152 * toLinear(fill.green)) + (0.0722 * toLinear(fill.blue));
    return Color::fromRgb(luminance > 0.19 ? 0x0b0e14 : 0xffffff);
}

struct CaptionStyle {
    Font font;
    Color color;
    LabelBackground background;
    /// The free space at both ends of the text, in pixels.
    double padding = 1;
};

CaptionStyle getCaptionStyle(const Guide& guide, const Theme& theme) {
    switch (guide.kind) {
    case Guide::Kind::Grid: return {Font::Small, theme.mutedText, LabelBackground::Translucent};
    case Guide::Kind::Header:
        return {guide.path.empty() ? Font::Label : Font::StrongLabel, theme.text, LabelBackground::None};
    case Guide::Kind::Selection: return {Font::StrongLabel, theme.background, LabelBackground::Accent, 5};
    case Guide::Kind::Notice: return {Font::Label, theme.text, LabelBackground::Header, 5};
    default: return {Font::Small, theme.text, LabelBackground::Translucent};
    }
}

/// Returns whether the text of `guide` displaces other texts, and is moved into the plot area if it extends beyond.
bool hasPriority(const Guide& guide) {
    return guide.kind == Guide::Kind::Selection || guide.kind == Guide::Kind::Notice;
}

class LabelPlacer {
public:
    explicit LabelPlacer(const DrawList& drawList)
        : drawList_(drawList), occupancy_(drawList.plotArea), calloutOccupancy_(drawList.plotArea) {}

    /// Prevents later labels from covering the larger dots, and callouts from covering any dot or badge.
    void reserveDots() {
        for (MarkId id = 0; id < drawList_.markStyles.size(); ++id) {
            const Mark& mark = drawList_.scene.marks[id];
            const MarkStyle& markStyle = drawList_.markStyles[id];
            if (!markStyle.isVisible || mark.label.placement == Placement::Inside) {
                continue;
            }
            if (mark.radius >= 2) {
                occupancy_.occupy(mark.position);
            }
            const double radius = markStyle.badges != 0 ? badgeClearance : mark.radius;
            for (const Point offset : {Point{radius, 0}, Point{-radius, 0}, Point{0, radius}, Point{0, -radius}}) {
                calloutOccupancy_.occupy(mark.position + offset);
            }
        }
    }

    void placeCaption(const Guide& guide) {
        const CaptionStyle style = getCaptionStyle(guide, *drawList_.theme);
        const TextLine text(guide.text, style.font, guide.maxWidth);
        const double anchorFraction = guide.anchor == Guide::Anchor::Center ? 0.5 : 1;
        Point start =
            guide.textPosition - Point{guide.anchor == Guide::Anchor::Left ? 0 : anchorFraction * text.getWidth(), 0};
        if (hasPriority(guide)) {
            const Rect area = drawList_.plotArea.inflate(-2 * style.padding);
            start.x = std::max(area.left, std::min(start.x, area.right - text.getWidth()));
        }
        tryPlace({text, start, 0, style.color, style.background}, style.padding);
    }

    void placeLabel(const Mark& mark, const MarkStyle& markStyle) {
        if (mark.label.placement == Placement::Inside && occupancy_.isOccupied(mark.label.position)) {
            return;
        }
        const std::string name = drawList_.getLabel(mark);
        if (name.empty()) {
            return;
        }
        if (mark.label.placement == Placement::Beside) {
            placeBeside(mark, name);
        } else {
            placeRotated(mark, markStyle, name);
        }
    }

    /// Places the label of MarkStyle::rankedNode. Call it by descending rank.
    void placeCallout(const Mark& mark, const MarkStyle& markStyle) {
        const std::string name = drawList_.getLabel({.node = markStyle.rankedNode});
        const LabelRank& rank = markStyle.labelRank;
        maxPriority_ = std::max(maxPriority_, rank.priority);
        const bool isStrong = rank.isSelected || rank.isError || rank.priority == maxPriority_;
        const TextLine text(name, isStrong ? Font::StrongLabel : Font::Label, maxCalloutWidth);
        if (!name.empty() && !tryPlaceNearby(mark, text, true) && isStrong) {
            tryPlaceNearby(mark, text, false);
        }
    }

    std::vector<PlacedLabel> finish() && { return std::move(placed_); }

private:
    bool tryPlace(PlacedLabel label, double padding) {
        const bool fits = occupancy_.tryReserve(label.start, label.angle, label.text.getWidth(), padding);
        if (fits) {
            placed_.push_back(std::move(label));
        }
        return fits;
    }

    /// Places `text` at the nearest free position, with a leader line unless it is next to a large dot.
    bool tryPlaceNearby(const Mark& mark, const TextLine& text, bool avoidsAllDots) {
        constexpr int directionCount = 16;
        constexpr double padding = 3;
        for (const double distance : {mark.radius >= 3 ? adjacentCalloutDistance : 20.0, 35.0, 55.0, 80.0, 110.0}) {
            for (int index = 0; index < directionCount; ++index) {
                // Right, left, then ever steeper on both sides.
                const bool isLeft = index % 2 == 1;
                const int steepness = (index + 2) / 4 * (index % 4 < 2 ? 1 : -1);
                const Point direction =
                    makeUnitVector(2 * std::numbers::pi * steepness / directionCount) * (isLeft ? -1 : 1);
                const Point anchor = mark.position + direction * distance;
                PlacedLabel label{text, anchor - Point{isLeft ? text.getWidth() : 0, 0}, 0, drawList_.theme->text,
                                  LabelBackground::Translucent};
                if (distance > adjacentCalloutDistance) {
                    label.leaderLine = {mark.position + direction * mark.radius, anchor};
                }
                if ((!avoidsAllDots || calloutOccupancy_.tryReserve(label.start, 0, text.getWidth(), padding)) &&
                    tryPlace(label, padding)) {
                    return true;
                }
            }
        }
        return false;
    }

    void placeBeside(const Mark& mark, const std::string& name) {
        const TextLine text(name, Font::Label, 0.75 * maxUnboxedLabelWidth);
        // After `maxLabelRepeats` attempts, a name needs four times its width.
        if (text.getWidth() * (attemptCounts_[name]++ < maxLabelRepeats ? 1 : 4) > mark.label.maxWidth) {
            return;
        }
        const double offsetX = mark.radius + 5;
        const double offsetY = mark.radius + 4 + textHalfHeight;
        for (const Point offset : {Point{offsetX, 0}, Point{-offsetX - text.getWidth(), 0},
                                   Point{-text.getWidth() / 2, offsetY}, Point{-text.getWidth() / 2, -offsetY}}) {
            if (tryPlace({text, mark.label.position + offset, 0, drawList_.theme->text, LabelBackground::Translucent},
                         2)) {
                return;
            }
        }
    }

    /// Returns the distance from `from` to the edge of the plot in `direction`, at most `maxUnboxedLabelWidth`.
    [[nodiscard]] double computeAvailableWidth(Point from, Point direction) const {
        const Rect plot = drawList_.plotArea.inflate(-textHalfHeight);
        const auto computeDistanceToEdge = [](double coordinate, double step, double minimum, double maximum) {
            return std::abs(step) < 1e-6 ? maxUnboxedLabelWidth : ((step > 0 ? maximum : minimum) - coordinate) / step;
        };
        return std::min({maxUnboxedLabelWidth, computeDistanceToEdge(from.x, direction.x, plot.left, plot.right),
                         computeDistanceToEdge(from.y, direction.y, plot.top, plot.bottom)});
    }

    [[nodiscard]] TextLine shapeLabelWithAmount(const Mark& mark, const std::string& name, double maxWidth) const {
        TextLine nameOnly(name, Font::Label, maxWidth);
        const std::string amount =
            drawList_.getAmount && nameOnly.getWidth() + 40 < maxWidth ? drawList_.getAmount(mark) : "";
        if (amount.empty()) {
            return nameOnly;
        }
        const TextLine nameAndAmount(name + "  ·  " + amount, Font::Label);
        return nameAndAmount.getWidth() <= maxWidth ? nameAndAmount : nameOnly;
    }

    void placeRotated(const Mark& mark, const MarkStyle& markStyle, const std::string& name) {
        const LabelSlot slot = getSlotBesideBadges(mark, markStyle);
        const bool isInside = slot.placement == Placement::Inside;
        const double quantizedAngle = std::round(slot.angle / angleStep) * angleStep;
        const double uprightAngle = std::remainder(quantizedAngle, std::numbers::pi);
        const Point anchor = slot.position + makeUnitVector(quantizedAngle) * (mark.radius + 6);
        const bool isBoxed = isInside || (mark.kind == Mark::Kind::Lane && !mark.band.empty());
        const double maxWidth =
            isBoxed ? slot.maxWidth
                    : std::min(slot.maxWidth, computeAvailableWidth(anchor, makeUnitVector(quantizedAngle)));
        const TextLine text =
            isInside ? shapeLabelWithAmount(mark, name, maxWidth) : TextLine(name, Font::Label, maxWidth);
        // Skip a label that would be truncated to about two letters, or to none.
        if (text.getWidth() > maxWidth || (maxWidth < 30 && TextLine(name, Font::Label).getWidth() > maxWidth) ||
            text.getText() == "…") {
            return;
        }
        const Point middle = isInside ? slot.position : anchor + makeUnitVector(quantizedAngle) * (text.getWidth() / 2);
        const bool isHorizontal = std::abs(uprightAngle) < 1e-6;
        const bool isOnFill = isInside && (!mark.band.empty() || mark.radius > 0);
        const Color backgroundColor = mark.band.empty() ? markStyle.color : markStyle.fill;
        tryPlace({text, middle - makeUnitVector(uprightAngle) * (text.getWidth() / 2), isHorizontal ? 0 : uprightAngle,
                  isOnFill ? chooseTextColor(backgroundColor) : drawList_.theme->text,
                  isBoxed ? LabelBackground::None : LabelBackground::Translucent},
                 isOnFill && isHorizontal ? 0 : 3);
    }

    const DrawList& drawList_;
    OccupancyGrid occupancy_;
    OccupancyGrid calloutOccupancy_;
    std::unordered_map<std::string, int> attemptCounts_;
    double maxPriority_ = 0;
    std::vector<PlacedLabel> placed_;
};

/// Returns whether mark `id` is prominent in a node-link diagram, so that its label needs no slot.
bool hasCallout(const DrawList& drawList, MarkId id) {
    const Mark& mark = drawList.scene.marks[id];
    const MarkStyle& markStyle = drawList.markStyles[id];
    // The marks of a dense run have neither a dot nor a link, but the root has.
    const Mark& firstMark = drawList.scene.marks.front();
    const bool isNodeLinkMark =
        mark.radius > 0 || !mark.link.empty() || (firstMark.radius > 0 && firstMark.band.empty());
    return markStyle.labelRank.isProminent() && markStyle.rankedNode != noNode && !drawList.scene.showsTime &&
           mark.label.placement != Placement::Inside && isNodeLinkMark && drawList.plotArea.contains(mark.position);
}

bool hasLabelSlot(const DrawList& drawList, MarkId id) {
    const LabelSlot& slot = drawList.scene.marks[id].label;
    return slot.placement != Placement::None && drawList.plotArea.contains(slot.position);
}

/// Returns the marks that can have a label, the most important first.
std::vector<MarkId> listLabelCandidates(const DrawList& drawList) {
    std::vector<MarkId> candidates;
    for (MarkId id = 0; drawList.getLabel && id < drawList.scene.marks.size(); ++id) {
        if (drawList.markStyles[id].isVisible && (hasLabelSlot(drawList, id) || hasCallout(drawList, id))) {
            candidates.push_back(id);
        }
    }
    std::ranges::stable_sort(candidates, std::greater(), [&](MarkId id) {
        return std::tie(drawList.markStyles[id].labelRank, drawList.scene.marks[id].label.priority);
    });
    return candidates;
}

} // namespace

std::vector<PlacedLabel> placeLabels(const DrawList& drawList, LabelDensity density) {
    const Scene& scene = drawList.scene;
    const std::vector<MarkId> candidates = listLabelCandidates(drawList);
    const double area = drawList.plotArea.getWidth() * drawList.plotArea.getHeight();
    const auto computeLabelBudget = [&](double labelArea) { return 20 + static_cast<std::size_t>(area / labelArea); };
    const std::size_t calloutBudget = minCalloutCount + static_cast<std::size_t>(area / areaPerCallout);
    const std::size_t budget = computeLabelBudget(areaPerLabel);
    const std::size_t insideBudget = density == LabelDensity::Full ? computeLabelBudget(areaPerInsideLabel) : budget;
    const bool isSparse = std::ranges::count(drawList.markStyles, true, &MarkStyle::isVisible) <= maxSparseMarkCount;

    LabelPlacer placer(drawList);
    for (const bool isPriorityPass : {true, false}) {
        for (const Guide& guide : scene.guides) {
            if (!guide.text.empty() && hasPriority(guide) == isPriorityPass) {
                placer.placeCaption(guide);
            }
        }
    }
    placer.reserveDots();
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const MarkId id = candidates[index];
        const Mark& mark = scene.marks[id];
        const MarkStyle& markStyle = drawList.markStyles[id];
        const std::size_t outsideBudget = markStyle.labelRank.priority < 0 && !isSparse ? 0 : budget;
        if (index < calloutBudget && hasCallout(drawList, id)) {
            placer.placeCallout(mark, markStyle);
        } else if (index < (mark.label.placement == Placement::Inside ? insideBudget : outsideBudget) &&
                   hasLabelSlot(drawList, id)) {
            placer.placeLabel(mark, markStyle);
        }
    }
    return std::move(placer).finish();
}

} // namespace orrery

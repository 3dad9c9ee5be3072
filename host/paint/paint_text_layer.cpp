#include "paint/badges.hpp"
#include "paint/labels.hpp"
#include "paint/painter.hpp"
#include "paint/title_legend.hpp"

#include <cmath>

namespace orrery {
namespace {

void paintLabelBackground(const Canvas& canvas, const PlacedLabel& label, const Theme& theme) {
    const bool isOpaque = label.background != LabelBackground::Translucent;
    const double padding = isOpaque ? 5 : 2;
    const Point direction{std::cos(label.angle), std::sin(label.angle)};
    const Point halfHeight = Point{-direction.y, direction.x} * (isOpaque ? 8 : 6);
    const Point first = Point{std::round(label.start.x), std::round(label.start.y)} - direction * padding;
    const Point last = first + direction * (std::round(label.text.getWidth()) + (2 * padding));
    canvas.addPolygon({first - halfHeight, last - halfHeight, last + halfHeight, first + halfHeight});
    if (isOpaque) {
        canvas.fill(label.background == LabelBackground::Accent ? theme.accent : theme.header);
    } else {
        canvas.fill(theme.background, 0.78);
    }
}

} // namespace

void paintTextLayer(const Canvas& canvas, const DrawList& drawList) {
    const std::vector<PlacedLabel> labels =
        placeLabels(drawList, canvas.isFast() ? LabelDensity::Reduced : LabelDensity::Full);
    for (const PlacedLabel& label : labels) {
        if (label.leaderLine) {
            canvas.addPolyline(*label.leaderLine);
            canvas.stroke(drawList.theme->mutedText, 0.8);
        }
    }
    for (const PlacedLabel& label : labels) {
        if (label.background != LabelBackground::None) {
            paintLabelBackground(canvas, label, *drawList.theme);
        }
    }
    for (const PlacedLabel& label : labels) {
        label.text.paint(canvas, label.start, label.color, label.angle);
    }
    paintBadges(canvas, drawList);
    paintTitle(canvas, drawList);
    paintLegend(canvas, drawList);
}

} // namespace orrery

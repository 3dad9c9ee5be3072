#include "paint/title_legend.hpp"

#include "compose/plot_area.hpp"
#include "paint/badges.hpp"
#include "paint/text_line.hpp"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr double gradientSegmentWidth = 90;

/// Paints the legend's items from left to right, wrapping into rows.
class LegendPainter {
public:
    LegendPainter(const Canvas& canvas, const DrawList& drawList)
        : canvas_(canvas), theme_(*drawList.theme), area_(drawList.legendArea),
          cursor_{area_.left, area_.top + metrics::legendPadding + (metrics::legendRowHeight / 2)},
          lastRowEnd_(area_.right) {}

    /// Keys are placed from the right end of the last row, so add them first.
    template <typename PaintSymbol> void addKey(const char* name, PaintSymbol paintSymbol) {
        const TextLine text(name, Font::Label);
        const Point start{lastRowEnd_ - text.getWidth(),
                          area_.bottom - metrics::legendPadding - (metrics::legendRowHeight / 2)};
        if (start.x > area_.left + 100) {
            text.paint(canvas_, start, theme_.mutedText);
            paintSymbol(start - Point{metrics::swatchWidth - 4, 0});
            lastRowEnd_ = start.x - metrics::swatchWidth - metrics::entryGap;
        }
    }

    void addTitle(const std::string& title) {
        paintText(TextLine(title, Font::Label, 150), theme_.mutedText, metrics::entryGap);
    }

    void addEntries(const std::vector<Legend::Entry>& entries) {
        const double indent = cursor_.x;
        for (const Legend::Entry& entry : entries) {
            const TextLine text(entry.text, Font::Label, metrics::maxEntryWidth);
            const auto overflowsRow = [&] {
                return cursor_.x + metrics::swatchWidth + text.getWidth() > (isOnLastRow() ? lastRowEnd_ : area_.right);
            };
            if (overflowsRow() && !isOnLastRow()) {
                cursor_ = {indent, cursor_.y + metrics::legendRowHeight};
            }
            if (overflowsRow()) {
                paintText(TextLine("…", Font::Label), theme_.mutedText, 0);
                return;
            }
            canvas_.addCircle(cursor_ + Point{5, 0}, 5);
            canvas_.fill(entry.color);
            cursor_.x += metrics::swatchWidth;
            paintText(text, theme_.text, metrics::entryGap);
        }
    }

    /// Paints each caption between the gradient segments, at its own value.
    void addGradient(const std::vector<Color>& gradient, const std::vector<std::string>& captions) {
        const auto segmentCount = static_cast<double>(captions.size() - 1);
        for (std::size_t caption = 0; caption < captions.size(); ++caption) {
            paintText(TextLine(captions[caption], Font::Label), theme_.text, 6);
            for (int x = 0; caption + 1 < captions.size() && x < gradientSegmentWidth; x += 3) {
                const double left = std::round(cursor_.x) + x;
                canvas_.addRect({left, cursor_.y - 5, left + 3.5, cursor_.y + 5});
                canvas_.fill(sampleGradient(gradient, (static_cast<double>(caption) + (x / gradientSegmentWidth)) /
                                                          segmentCount));
            }
            cursor_.x += gradientSegmentWidth + 6;
        }
    }

private:
    [[nodiscard]] bool isOnLastRow() const {
        return cursor_.y + metrics::legendRowHeight > area_.bottom - metrics::legendPadding;
    }

    void paintText(const TextLine& text, Color color, double gap) {
        text.paint(canvas_, cursor_, color);
        cursor_.x += text.getWidth() + gap;
    }

    const Canvas& canvas_;
    const Theme& theme_;
    Rect area_;
    Point cursor_;
    double lastRowEnd_;
};

} // namespace

void paintTitle(const Canvas& canvas, const DrawList& drawList) {
    const Theme& theme = *drawList.theme;
    const double maxWidth = drawList.size.width - (2 * metrics::sideMargin);
    if (!drawList.subtitle.empty()) {
        TextLine(drawList.title, Font::Title, maxWidth).paint(canvas, {metrics::sideMargin, 23}, theme.text);
        // The subtitle is truncated first, so that a narrow image still says what size means.
        const TextLine weight(drawList.weightCaption.empty() ? "" : "  ·  " + drawList.weightCaption, Font::Body,
                              maxWidth);
        const TextLine subtitle(drawList.subtitle, Font::Body, maxWidth - weight.getWidth());
        subtitle.paint(canvas, {metrics::sideMargin, 45}, theme.mutedText);
        weight.paint(canvas, {metrics::sideMargin + subtitle.getWidth(), 45}, theme.mutedText);
    }
    if (!drawList.warning.empty()) {
        TextLine(drawList.warning, Font::Strong, maxWidth)
            .paint(canvas, {metrics::sideMargin, drawList.plotArea.top - (metrics::warningHeight / 2) - 2},
                   theme.error);
    }
}

void paintLegend(const Canvas& canvas, const DrawList& drawList) {
    if (drawList.legendArea.getHeight() == 0) {
        return;
    }
    const Theme& theme = *drawList.theme;
    MarkStyle combinedStyle;
    const MarkStyle* foldStyle = nullptr;
    for (MarkId mark = 0; mark < drawList.markStyles.size(); ++mark) {
        const MarkStyle& markStyle = drawList.markStyles[mark];
        const Mark& sceneMark = drawList.scene.marks[mark];
        combinedStyle.badges |= markStyle.isVisible ? markStyle.badges : 0;
        foldStyle = markStyle.isVisible && sceneMark.kind == Mark::Kind::Fold && !sceneMark.band.empty() ? &markStyle
                                                                                                         : foldStyle;
    }

    LegendPainter painter(canvas, drawList);
    if (drawList.subtitle.empty() && !drawList.weightCaption.empty()) {
        painter.addKey(drawList.weightCaption.c_str(), [](Point) {});
    }
    if (std::ranges::count(drawList.scene.arrows, Arrow::Kind::Backward, &Arrow::kind) > 0) {
        painter.addKey("backward message", [&](Point position) {
            canvas.addRect({position.x - 1, position.y - 0.6, position.x + 7, position.y + 0.6});
            canvas.addPolygon({position + Point{-7, 0}, position + Point{-1, -3}, position + Point{-1, 3}});
            canvas.fill(theme.error);
        });
    }
    for (const BadgeName& kind : badgeNames) {
        if (combinedStyle.hasBadge(kind.badge) && kind.badge != Badge::Selected) {
            painter.addKey(kind.text,
                           [&](Point position) { paintBadges(canvas, theme, kind.badge, {&position, 1}, 4.5); });
        }
    }
    if (foldStyle != nullptr) {
        painter.addKey("folded nodes", [&](Point position) {
            canvas.addPolygon({position + Point{-6, 0}, position + Point{6, -5}, position + Point{6, 5}});
            canvas.fill(mixColors(theme.background, theme.neutral, 0.8));
        });
    }
    const Legend& legend = drawList.legend;
    if (!legend.entries.empty() || !legend.gradient.empty()) {
        painter.addTitle(legend.title);
        painter.addEntries(legend.entries);
        painter.addGradient(legend.gradient, legend.gradientCaptions);
    }
}

} // namespace orrery

#include "gui/widgets/histogram_view.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr double histogramMargin = 10;
constexpr double maxBinWidth = 64;
/// A single outlier must stay visible beside a bin of millions.
constexpr double minBarHeight = 3;
constexpr double minCountGap = 4;
constexpr double histogramFontScale = 0.82;

} // namespace

HistogramView::HistogramView(wxWindow* parent, const Palette& palette, FunctionModel& model)
    : Widget(parent, palette), model_(model) {}

void HistogramView::sync() {
    if (bins_ != model_.getBins()) {
        bins_ = model_.getBins();
        Refresh();
    }
}

Rect HistogramView::getBinArea(std::size_t index) const {
    const Rect bounds = getBounds();
    const double width =
        std::min(maxBinWidth, (bounds.getWidth() - (2 * histogramMargin)) / static_cast<double>(bins_.size()));
    const double left = histogramMargin + (width * static_cast<double>(index));
    return {left, getLineHeight(), left + width, bounds.bottom - getLineHeight()};
}

std::optional<std::size_t> HistogramView::findBinAt(std::optional<Point> position) const {
    for (std::size_t index = 0; position && index < bins_.size(); ++index) {
        if (getBinArea(index).contains(*position)) {
            return index;
        }
    }
    return {};
}

void HistogramView::draw(const WidgetPainter& painter) {
    const Rect bounds = getBounds();
    painter.fillBox(bounds, getTheme().background);
    if (bins_.empty()) {
        return;
    }
    const std::optional<std::size_t> hoveredIndex = findBinAt(getPointer());
    painter.drawText(hoveredIndex ? bins_[*hoveredIndex].description : "durations; click a bin to select its longest",
                     {histogramMargin, 0, bounds.right - histogramMargin, getLineHeight()},
                     {.color = hoveredIndex ? getTheme().text : getTheme().mutedText});
    const double maxCount = std::ranges::max_element(bins_, {}, &FunctionModel::Bin::nodeCount)->nodeCount;
    const TextStyle boundStyle{.color = getTheme().mutedText, .fontScale = histogramFontScale};
    const TextStyle countStyle{
        .color = getTheme().text, .fontScale = histogramFontScale, .align = TextStyle::Align::Center};
    double labelEnd = 0;
    for (std::size_t index = 0; index < bins_.size(); ++index) {
        const FunctionModel::Bin& bin = bins_[index];
        const Rect area = getBinArea(index);
        painter.fillBox(area, index == hoveredIndex ? getPalette().hovered : getTheme().background);
        painter.fillBox({area.left, area.bottom, area.right, area.bottom + 1}, getPalette().border);
        if (bin.nodeCount > 0) {
            const double maxHeight = area.getHeight() - getLineHeight();
            const double top = area.bottom - std::max(minBarHeight, maxHeight * bin.nodeCount / maxCount);
            painter.fillBox({area.left + 1, top, area.right - 1, area.bottom}, getPalette().accent, 0, 0.8);
            if (const std::string count = formatCount(bin.nodeCount);
                painter.measureText(count, countStyle).x + minCountGap <= area.getWidth()) {
                painter.drawText(count, {area.left, top - getLineHeight(), area.right, top}, countStyle);
            }
        }
        const double labelWidth = painter.measureText(bin.lowerBound, boundStyle).x + histogramMargin;
        if (area.left >= labelEnd && area.left + labelWidth <= bounds.right + histogramMargin) {
            labelEnd = area.left + labelWidth;
            painter.fillBox({area.left, area.bottom, area.left + 1, area.bottom + 4}, getTheme().mutedText);
            painter.drawText(bin.lowerBound, {area.left, area.bottom, labelEnd, bounds.bottom}, boundStyle);
        }
    }
}

void HistogramView::onClick(Point position, bool /*hasModifier*/) {
    if (const std::optional<std::size_t> index = findBinAt(position)) {
        model_.selectBin(*index);
    }
}

} // namespace orrery

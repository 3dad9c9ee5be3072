#include "gui/widgets/link_bar.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

constexpr double itemPadding = 7;
constexpr double linkBarMargin = 4;
constexpr double maxLinkBarLines = 5;

} // namespace

LinkBar::LinkBar(wxWindow* parent, const Palette& palette, Appearance appearance)
    : Widget(parent, palette), appearance_(appearance) {
    SetMinSize({0, static_cast<int>(getLineHeight() + linkBarMargin)});
}

void LinkBar::setItems(std::vector<Item> items, double progress) {
    const auto hasSameAppearance = [](const Item& a, const Item& b) { return a.text == b.text && a.style == b.style; };
    if (!std::ranges::equal(items, items_, hasSameAppearance) || progress != progress_) {
        itemAreas_.clear();
        Refresh();
    }
    items_ = std::move(items);
    progress_ = progress;
}

void LinkBar::setAppearance(Appearance appearance) {
    if (std::exchange(appearance_, appearance) != appearance) {
        Refresh();
    }
}

std::optional<Rect> LinkBar::findItemArea(const std::string& id) const {
    const auto getId = [](const Item& item) { return item.id.empty() ? item.text : item.id; };
    const auto index = static_cast<std::size_t>(std::ranges::find(items_, id, getId) - items_.begin());
    return index < itemAreas_.size() ? std::optional(itemAreas_[index]) : std::nullopt;
}

TextStyle LinkBar::getTextStyle(const Item& item) const {
    TextStyle style{.color = getTheme().text,
                    .bold = item.style == Item::ItemStyle::Bold,
                    .wraps = appearance_ >= Appearance::Notice};
    if (item.style == Item::ItemStyle::Muted || item.style == Item::ItemStyle::Link) {
        style.color = item.style == Item::ItemStyle::Link ? getPalette().accent : getTheme().mutedText;
    }
    return style;
}

double LinkBar::measureItem(const WidgetPainter& painter, const Item& item) const {
    return painter.measureText(item.text, getTextStyle(item)).x + (2 * itemPadding) + 1;
}

double LinkBar::measureItems(const std::vector<Item>& items) {
    const WidgetPainter painter = makeMeasuringPainter(*this);
    double width = 2 * linkBarMargin;
    for (const Item& item : items) {
        width += measureItem(painter, item);
    }
    return width;
}

void LinkBar::layOutItems(const WidgetPainter& painter) {
    std::vector<double> widths;
    widths.reserve(items_.size());
    for (const Item& item : items_) {
        widths.push_back(measureItem(painter, item));
    }
    const auto firstRightWidth =
        widths.begin() + (std::ranges::find(items_, true, &Item::startsRightGroup) - items_.begin());
    const double availableWidth = getBounds().getWidth() - (2 * linkBarMargin);
    const auto getRemainingWidth = [&] { return availableWidth - std::accumulate(widths.begin(), widths.end(), 0.0); };
    for (double maxWidth = availableWidth; getRemainingWidth() < 0 && maxWidth > 4 * itemPadding; maxWidth *= 0.97) {
        std::for_each(widths.begin(), firstRightWidth,
                      [&](double& width) { width = std::min(width, std::floor(maxWidth)); });
    }
    itemAreas_.clear();
    double left = linkBarMargin;
    for (auto width = widths.begin(); width != widths.end(); ++width) {
        left += width == firstRightWidth ? std::max(0.0, getRemainingWidth()) : 0;
        itemAreas_.push_back({left, linkBarMargin / 2, left + *width, getLineHeight() + (linkBarMargin / 2)});
        left += *width;
    }
}

void LinkBar::updateMinHeight(double height) {
    const auto requiredHeight = static_cast<int>(std::min(height, maxLinkBarLines * getLineHeight()) + linkBarMargin);
    if (requiredHeight != GetMinHeight()) {
        SetMinSize({0, requiredHeight});
        CallAfter([this] { GetParent()->Layout(); });
    }
}

void LinkBar::draw(const WidgetPainter& painter) {
    const Rect bounds = getBounds();
    const std::array backgrounds{getPalette().chrome, getTheme().background,
                                 mixColors(getTheme().background, getTheme().match, 0.18),
                                 getPalette().errorBackground};
    painter.fillBox(bounds, backgrounds.at(static_cast<std::size_t>(appearance_)));
    painter.fillBox({0, 0, bounds.right * progress_, 2}, getPalette().accent);
    layOutItems(painter);
    double height = getLineHeight();
    for (std::size_t index = 0; index < items_.size(); ++index) {
        const Item& item = items_[index];
        const Rect area = itemAreas_[index];
        if (item.style == Item::ItemStyle::Selected) {
            painter.fillBox(area.inflate(-1), getPalette().selected, 4);
        } else if (const std::optional<Point> position = getPointer();
                   item.action && position && area.contains(*position)) {
            painter.fillBox(area.inflate(-1), getTheme().mutedText, 4, 0.16);
        }
        const TextStyle style = getTextStyle(item);
        const Rect box{area.left + itemPadding, area.top + 3, area.right - itemPadding, area.bottom - 3};
        painter.drawText(item.text, box, style);
        height = std::max(height, painter.measureText(item.text, style, box.getWidth()).y + 6);
    }
    updateMinHeight(height);
}

void LinkBar::onClick(Point position, bool /*hasModifier*/) {
    for (std::size_t index = 0; index < itemAreas_.size(); ++index) {
        if (itemAreas_[index].contains(position) && items_[index].action) {
            // The action may replace the items.
            const std::function<void()> action = items_[index].action;
            action();
            return;
        }
    }
}

} // namespace orrery

#pragma once

#include "gui/widgets/widget.hpp"

#include <functional>
#include <vector>

namespace orrery {

/// A row of labels, some of them clickable: the breadcrumb, the banner, the status bar and tabs.
class LinkBar final : public Widget {
public:
    struct Item {
        enum class ItemStyle : std::uint8_t { Plain, Muted, Bold, Link, Selected };

        /// Printable text.
        std::string text;
        ItemStyle style = ItemStyle::Plain;
        std::function<void()> action{};
        /// This item and all later ones are right-aligned and never truncated.
        bool startsRightGroup = false;
        /// Empty for an item that is identified by its text, such as a node name.
        std::string id{};
    };
    enum class Appearance : std::uint8_t { Chrome, Content, Notice, Error };

    LinkBar(wxWindow* parent, const Palette& palette, Appearance appearance = Appearance::Chrome);

    /// `progress`, from 0 to 1, is drawn as a bar along the top edge.
    void setItems(std::vector<Item> items, double progress = 0);
    /// With Notice and Error, the text wraps and the bar grows to fit it.
    void setAppearance(Appearance appearance);
    [[nodiscard]] const std::vector<Item>& getItems() const { return items_; }
    /// Returns the width that the bar needs to show `items` without truncation.
    [[nodiscard]] double measureItems(const std::vector<Item>& items);
    /// Returns where the first item with `id` was last drawn.
    [[nodiscard]] std::optional<Rect> findItemArea(const std::string& id) const;

private:
    void draw(const WidgetPainter& painter) override;
    void onClick(Point position, bool hasModifier) override;

    [[nodiscard]] TextStyle getTextStyle(const Item& item) const;
    [[nodiscard]] double measureItem(const WidgetPainter& painter, const Item& item) const;
    void layOutItems(const WidgetPainter& painter);
    void updateMinHeight(double height);

    Appearance appearance_;
    std::vector<Item> items_;
    std::vector<Rect> itemAreas_;
    double progress_ = 0;
};

} // namespace orrery

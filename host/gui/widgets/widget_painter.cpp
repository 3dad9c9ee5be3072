#include "gui/widgets/widget_painter.hpp"

#include "paint/ellipsis.hpp"

#include <pango/pangocairo.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orrery {

Palette::Palette(const Theme& baseTheme)
    : theme(&baseTheme), isDark(baseTheme.background.green < baseTheme.text.green),
      chrome(mixColors(baseTheme.background, baseTheme.mutedText, isDark ? 0.08 : 0.06)),
      border(mixColors(baseTheme.background, baseTheme.mutedText, 0.24)), accent(baseTheme.categories.front()),
      hovered(mixColors(baseTheme.background, baseTheme.mutedText, 0.13)),
      selected(mixColors(baseTheme.background, accent, isDark ? 0.34 : 0.2)),
      errorBackground(mixColors(baseTheme.background, baseTheme.error, isDark ? 0.22 : 0.1)) {}

WidgetPainter::WidgetPainter(cairo_t* cairo, PangoContext* fontContext)
    : Canvas(cairo), layout_(pango_layout_new(fontContext), g_object_unref) {
    pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
    pango_layout_set_auto_dir(layout_.get(), FALSE);
}

void WidgetPainter::layOutText(std::string_view text, const TextStyle& style, double maxWidth) const {
    PangoLayout* const layout = layout_.get();
    PangoAttrList* const attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_scale_new(style.fontScale));
    pango_attr_list_insert(attributes, pango_attr_weight_new(style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_attr_list_insert(
        attributes, pango_attr_font_features_new(style.align == TextStyle::Align::Right ? "tnum,-calt" : "-calt"));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_text(layout, text.empty() ? "" : text.data(), static_cast<int>(text.size()));
    pango_layout_set_width(layout, std::isfinite(maxWidth) ? pango_units_from_double(std::max(maxWidth, 1.0)) : -1);
    pango_layout_set_ellipsize(layout, style.wraps ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    pango_layout_set_single_paragraph_mode(layout, style.wraps ? FALSE : TRUE);
    pango_layout_set_alignment(layout, static_cast<PangoAlignment>(style.align));
    alignEllipsisToNumbers(layout);
}

Point WidgetPainter::measureText(std::string_view text, const TextStyle& style, double maxWidth) const {
    layOutText(text, style, maxWidth);
    int width = 0;
    int height = 0;
    pango_layout_get_pixel_size(layout_.get(), &width, &height);
    return {static_cast<double>(width), static_cast<double>(height)};
}

void WidgetPainter::drawText(std::string_view text, const Rect& box, const TextStyle& style) const {
    const double height = measureText(text, style, box.getWidth()).y;
    setColor(style.color);
    cairo_move_to(getContext(), std::round(box.left),
                  std::round(style.wraps ? box.top : box.getCenter().y - (height / 2)));
    pango_cairo_show_layout(getContext(), layout_.get());
    cairo_new_path(getContext());
}

void WidgetPainter::addRoundedBox(const Rect& box, double radius) const {
    constexpr double quarterTurn = std::numbers::pi / 2;
    const Rect inner = box.inflate(-radius);
    cairo_new_sub_path(getContext());
    cairo_arc(getContext(), inner.right, inner.bottom, radius, 0, quarterTurn);
    cairo_arc(getContext(), inner.left, inner.bottom, radius, quarterTurn, 2 * quarterTurn);
    cairo_arc(getContext(), inner.left, inner.top, radius, 2 * quarterTurn, 3 * quarterTurn);
    cairo_arc(getContext(), inner.right, inner.top, radius, 3 * quarterTurn, 4 * quarterTurn);
    cairo_close_path(getContext());
}

void WidgetPainter::fillBox(const Rect& box, Color color, double radius, double opacity) const {
    if (radius > 0) {
        addRoundedBox(box, radius);
    } else {
        addRect(box);
    }
    fill(color, opacity);
}

} // namespace orrery

#include "paint/text_line.hpp"

#include "paint/canvas.hpp"
#include "paint/ellipsis.hpp"

#include <pango/pangocairo.h>

#include <array>
#include <cmath>
#include <map>

namespace orrery {
namespace {

constexpr int unlimitedWidth = -1;
/// `maxWidth` is rounded down to a multiple of this, so that most labels hit the cache during a zoom.
constexpr int maxWidthStep = 6;
constexpr std::size_t maxCachedTexts = 8000;

struct FontFace {
    double pixelSize;
    PangoWeight weight;
};

/// Indexed by Font.
constexpr std::array fontFaces{FontFace{10.5, PANGO_WEIGHT_NORMAL},   FontFace{11, PANGO_WEIGHT_NORMAL},
                               FontFace{11, PANGO_WEIGHT_SEMIBOLD},   FontFace{12.5, PANGO_WEIGHT_NORMAL},
                               FontFace{12.5, PANGO_WEIGHT_SEMIBOLD}, FontFace{18, PANGO_WEIGHT_SEMIBOLD}};

template <typename Object> using GObjectPtr = std::unique_ptr<Object, void (*)(gpointer)>;

/// Unhinted, so that text metrics are the same at every scale and in every image format.
GObjectPtr<PangoContext> makePangoContext() {
    GObjectPtr<PangoContext> context(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context.get(), options);
    cairo_font_options_destroy(options);
    return context;
}

} // namespace

struct TextLine::ShapedText {
    GObjectPtr<PangoLayout> layout;
    double width;
    double height;
};

std::shared_ptr<const TextLine::ShapedText> TextLine::shapeText(const std::string& text, Font font, int maxWidth) {
    static thread_local const GObjectPtr<PangoContext> context = makePangoContext();
    static thread_local std::map<std::tuple<Font, int, std::string>, std::shared_ptr<const ShapedText>> cache;
    if (cache.size() > maxCachedTexts) {
        cache.clear();
    }
    std::shared_ptr<const ShapedText>& cached = cache[{font, maxWidth, text}];
    if (cached) {
        return cached;
    }
    GObjectPtr<PangoLayout> layout(pango_layout_new(context.get()), g_object_unref);
    const FontFace face = fontFaces.at(static_cast<std::size_t>(font));
    PangoFontDescription* description = pango_font_description_from_string(fontFamily);
    pango_font_description_set_absolute_size(description, face.pixelSize * PANGO_SCALE);
    pango_font_description_set_weight(description, face.weight);
    pango_layout_set_font_description(layout.get(), description);
    pango_font_description_free(description);
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
    pango_layout_set_auto_dir(layout.get(), FALSE);
    if (maxWidth != unlimitedWidth) {
        pango_layout_set_width(layout.get(), maxWidth * PANGO_SCALE);
        // Paths and qualified names differ most at their ends.
        pango_layout_set_ellipsize(layout.get(), font == Font::Label && maxWidth >= 90 ? PANGO_ELLIPSIZE_MIDDLE
                                                                                       : PANGO_ELLIPSIZE_END);
    }
    gchar* const validUtf8 = g_utf8_make_valid(text.data(), static_cast<gssize>(text.size()));
    pango_layout_set_text(layout.get(), validUtf8, -1);
    g_free(validUtf8);
    alignEllipsisToNumbers(layout.get());
    int width = 0;
    int height = 0;
    pango_layout_get_size(layout.get(), &width, &height);
    return cached = std::make_shared<const ShapedText>(
               ShapedText{std::move(layout), pango_units_to_double(width), pango_units_to_double(height)});
}

TextLine::TextLine(const std::string& text, Font font, double maxWidth)
    : shapedText_(shapeText(text, font, unlimitedWidth)) {
    if (shapedText_->width > maxWidth) {
        shapedText_ = shapeText(text, font, static_cast<int>(std::max(0.0, maxWidth)) / maxWidthStep * maxWidthStep);
    }
}

std::string TextLine::getText() const {
    return pango_layout_get_text(shapedText_->layout.get());
}

double TextLine::getWidth() const {
    return shapedText_->width;
}

double TextLine::getHeight() const {
    return shapedText_->height;
}

void TextLine::paint(const Canvas& canvas, Point start, Color color, double angle) const {
    cairo_t* const cairo = canvas.getContext();
    cairo_save(cairo);
    canvas.setColor(color);
    cairo_translate(cairo, std::round(start.x), std::round(start.y));
    cairo_rotate(cairo, angle);
    cairo_move_to(cairo, 0, -getHeight() / 2);
    // On an image surface cairo snaps each glyph to a pixel, which misaligns rotated text. Outlines avoid that, but are
    // too slow for RenderQuality::Fast.
    if (angle != 0 && !canvas.isFast() && cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_IMAGE) {
        pango_cairo_layout_path(cairo, shapedText_->layout.get());
        cairo_fill(cairo);
    } else {
        pango_cairo_show_layout(cairo, shapedText_->layout.get());
    }
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

} // namespace orrery

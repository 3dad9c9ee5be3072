#pragma once

#include "compose/theme.hpp"

#include <orrery/scene/geometry.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <string>

namespace orrery {

class Canvas;

/// In Pango's syntax.
inline constexpr const char* fontFamily = "Inter, sans-serif";

enum class Font : std::uint8_t { Small, Label, StrongLabel, Body, Strong, Title };

/// One shaped line of plain text. Use it only on the thread that created it.
class TextLine {
public:
    /// `text` is UTF-8. It is ellipsized if it is wider than `maxWidth`.
    TextLine(const std::string& text, Font font, double maxWidth = std::numeric_limits<double>::infinity());

    /// Returns the text as it is drawn, with its ellipsis.
    [[nodiscard]] std::string getText() const;
    [[nodiscard]] double getWidth() const;
    [[nodiscard]] double getHeight() const;

    /// `start` is the midpoint of the left edge; `angle` is in radians, clockwise.
    void paint(const Canvas& canvas, Point start, Color color, double angle = 0) const;

private:
    struct ShapedText;
    static std::shared_ptr<const ShapedText> shapeText(const std::string& text, Font font, int maxWidth);

    std::shared_ptr<const ShapedText> shapedText_;
};

} // namespace orrery

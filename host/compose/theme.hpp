#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace orrery {

struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    /// `rgb` is 0xRRGGBB.
    static constexpr Color fromRgb(std::uint32_t rgb) {
        return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U),
                static_cast<std::uint8_t>(rgb)};
    }
    [[nodiscard]] constexpr std::uint32_t toRgb() const {
        return std::uint32_t{red} << 16U | std::uint32_t{green} << 8U | blue;
    }
    auto operator<=>(const Color&) const = default;
};

/// Interpolates linearly: `fraction` 0 gives `from`, and 1 gives `to`.
Color mixColors(Color from, Color to, double fraction);
/// Returns the color at `fraction`, from 0 to 1, of evenly spaced `stops`.
Color sampleGradient(const std::vector<Color>& stops, double fraction);

/// Colors by role, for both images and panes.
struct Theme {
    Color background;
    Color text;
    Color mutedText;
    Color grid;
    /// The background of a Header guide.
    Color header;
    /// For the selected range, and the edge at which content is cut off.
    Color accent;
    /// For marks without a value in the color field.
    Color neutral;
    Color message;
    Color suspended;
    Color error;
    Color match;
    Color selection;
    std::vector<Color> categories;
    std::vector<Color> sequential;
    std::vector<Color> diverging;
};

/// Reads config/themes/NAME.yaml and caches it. Throws Error if the file is missing or invalid.
const Theme& getTheme(const std::string& name);

} // namespace orrery

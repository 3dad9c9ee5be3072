#include "compose/name_colors.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace orrery {
namespace {

/// The palette is a grid in the perceptually uniform color space Oklab, so that the colors of two names are unlikely to
/// be close. The limits below are in steps of about one noticeable difference.
constexpr double oklabStep = 0.02;
/// Visible on both a white and a dark background.
constexpr int minLightness = 26;
constexpr int maxLightness = 40;
/// Neither gray nor glaring.
constexpr int minChroma = 3;
constexpr int maxChroma = 8;

/// Chosen so that the labels of the examples, the common MPI calls and Chromium's tasks are far apart.
constexpr std::uint64_t nameHashSeed = 2348749;

std::uint8_t encodeSrgbChannel(double linear) {
    const double encoded = linear <= 0.0031308 ? 12.92 * linear : (1.055 * std::pow(linear, 1 / 2.4)) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * encoded));
}

/// Returns nullopt outside the sRGB gamut. The coefficients are from Ottosson's definition of Oklab.
std::optional<Color> convertOklabToSrgb(double lightness, double a, double b) {
    const double l = std::pow(lightness + (0.3963377774 * a) + (0.2158037573 * b), 3);
    const double m = std::pow(lightness - (0.1055613458 * a) - (0.0638541728 * b), 3);
    const double s = std::pow(lightness - (0.0894841775 * a) - (1.2914855480 * b), 3);
    const double red = (4.0767416621 * l) - (3.3077115913 * m) + (0.2309699292 * s);
    const double green = (-1.2684380046 * l) + (2.6097574011 * m) - (0.3413193965 * s);
    const double blue = (-0.0041960863 * l) - (0.7034186147 * m) + (1.7076147010 * s);
    if (std::min({red, green, blue}) < 0 || std::max({red, green, blue}) > 1) {
        return std::nullopt;
    }
    return Color{encodeSrgbChannel(red), encodeSrgbChannel(green), encodeSrgbChannel(blue)};
}

std::vector<Color> buildNamePalette() {
    std::vector<Color> palette;
    for (int lightness = minLightness; lightness <= maxLightness; ++lightness) {
        for (int a = -maxChroma; a <= maxChroma; ++a) {
            for (int b = -maxChroma; b <= maxChroma; ++b) {
                const int squaredChroma = (a * a) + (b * b);
                const std::optional<Color> color =
                    squaredChroma >= minChroma * minChroma && squaredChroma <= maxChroma * maxChroma
                        ? convertOklabToSrgb(lightness * oklabStep, a * oklabStep, b * oklabStep)
                        : std::nullopt;
                if (color) {
                    palette.push_back(*color);
                }
            }
        }
    }
    return palette;
}

/// FNV-1a with a final mix. Unlike std::hash, it is the same with every standard library.
std::uint64_t hashName(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325U + nameHashSeed;
    for (const char byte : name) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
    }
    return ((hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93U) >> 32U;
}

} // namespace

Color getNameColor(std::string_view name) {
    static const std::vector<Color> palette = buildNamePalette();
    return palette[hashName(name) % palette.size()];
}

} // namespace orrery

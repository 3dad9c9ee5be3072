#include "compose/theme.hpp"

#include "system/directories.hpp"

#include <orrery/base/error.hpp>

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <mutex>

namespace orrery {
namespace {

Color parseColor(const YAML::Node& node) {
    const auto text = node.as<std::string>();
    const char* const end = text.data() + text.size();
    unsigned rgb = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) {
        throw YAML::Exception(node.Mark(), "a color is written as \"#rrggbb\"");
    }
    return Color::fromRgb(rgb);
}

std::vector<Color> parsePalette(const YAML::Node& node) {
    if (node.size() < 2) {
        throw YAML::Exception(node.Mark(), "a palette needs two colors or more");
    }
    std::vector<Color> colors;
    for (const YAML::Node& entry : node) {
        colors.push_back(parseColor(entry));
    }
    return colors;
}

Theme readTheme(const std::string& path) {
    try {
        const YAML::Node file = YAML::LoadFile(path);
        return {.background = parseColor(file["background"]),
                .text = parseColor(file["text"]),
                .mutedText = parseColor(file["muted_text"]),
                .grid = parseColor(file["grid"]),
                .header = parseColor(file["header"]),
                .accent = parseColor(file["accent"]),
                .neutral = parseColor(file["neutral"]),
                .message = parseColor(file["message"]),
                .suspended = parseColor(file["suspended"]),
                .error = parseColor(file["error"]),
                .match = parseColor(file["hit"]),
                .selection = parseColor(file["selection"]),
                .categories = parsePalette(file["categories"]),
                .sequential = parsePalette(file["sequential"]),
                .diverging = parsePalette(file["diverging"])};
    } catch (const YAML::Exception& error) {
        throw Error({path, static_cast<std::uint64_t>(error.mark.line + 1)}, error.msg);
    }
}

} // namespace

Color mixColors(Color from, Color to, double fraction) {
    const auto mixChannel = [fraction](double a, double b) {
        return static_cast<std::uint8_t>(std::lrint(a + ((b - a) * fraction)));
    };
    return {mixChannel(from.red, to.red), mixChannel(from.green, to.green), mixChannel(from.blue, to.blue)};
}

Color sampleGradient(const std::vector<Color>& stops, double fraction) {
    const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return mixColors(stops[stop], stops[stop + 1], position - static_cast<double>(stop));
}

const Theme& getTheme(const std::string& name) {
    static std::mutex mutex;
    static std::map<std::string, Theme> themes;
    const std::scoped_lock lock(mutex);
    if (!themes.contains(name)) {
        themes.emplace(name, readTheme(getSharedDataDirectory() + "/config/themes/" + name + ".yaml"));
    }
    return themes.at(name);
}

} // namespace orrery

#include "session/panes/dock_perspective.hpp"

#include <orrery/input/numbers.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

// The syntax is "VERSION|name=A;key=value;...|name=B;...|dock_size(direction,layer,row)=pixels|".
namespace orrery {
namespace {

using PaneFields = std::map<std::string, std::string, std::less<>>;

constexpr std::int64_t maxPixels = 32767;
/// wxAUI loops over all layers and rows up to the highest index.
constexpr std::int64_t maxDockIndex = 1000;
/// The values of wxAUI_DOCK_TOP and wxAUI_DOCK_CENTER; the other sides lie between them.
constexpr std::int64_t firstDirection = 1;
constexpr std::int64_t centerDirection = 5;
/// The value of wxAUI_DOCK_BOTTOM.
constexpr std::int64_t bottomDirection = 3;
/// In pixels: a caption, tabs, a header and a few rows.
constexpr std::int64_t minBottomDockHeight = 170;
/// wxAuiPaneInfo::optionFloating and optionHidden.
constexpr std::int64_t userStateFlags = 0b11;
/// wxAuiPaneInfo::optionActive, savedHiddenState and actionPane.
constexpr std::int64_t transientStateFlags = (1LL << 14) | (1LL << 30) | (1LL << 31);
constexpr std::string_view dockSizePrefix = "dock_size(";

struct FieldRange {
    const char* key;
    std::int64_t minimum;
    std::int64_t maximum;
};

constexpr std::array<FieldRange, 9> userFields{{{"dir", firstDirection, centerDirection - 1},
                                                {"layer", 0, maxDockIndex},
                                                {"row", 0, maxDockIndex},
                                                {"pos", 0, maxPixels},
                                                {"prop", 1, 10'000'000},
                                                {"floatx", -maxPixels, maxPixels},
                                                {"floaty", -maxPixels, maxPixels},
                                                {"floatw", -1, maxPixels},
                                                {"floath", -1, maxPixels}}};

/// Maps the pane names in an older window.ini to pane ids.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> legacyPaneNames{{{"picture", "image"},
                                                                                        {"Inspector", "inspector"},
                                                                                        {"Outline", "outline"},
                                                                                        {"Statistics", "statistics"},
                                                                                        {"Tables", "tables"},
                                                                                        {"Suspended", "suspended"},
                                                                                        {"Problems", "problems"},
                                                                                        {"Legend", "legend"},
                                                                                        {"Pipeline", "pipeline"}}};

/// The panes that an older window.ini lacks. They get their defaults.
constexpr std::array<std::string_view, 2> optionalPaneIds{"function", "source"};

struct DockPerspective {
    std::string version;
    std::vector<PaneFields> panes;
    std::vector<std::string> dockSizes;
};

std::vector<std::string_view> splitText(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find_first_of(separators)));
        text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
    }
    return parts;
}

DockPerspective parsePerspective(std::string_view text) {
    DockPerspective perspective;
    for (const std::string_view entry : splitText(text, "|")) {
        if (perspective.version.empty()) {
            perspective.version = entry;
        } else if (entry.starts_with(dockSizePrefix)) {
            perspective.dockSizes.emplace_back(entry);
        } else {
            PaneFields& fields = perspective.panes.emplace_back();
            for (const std::string_view field : splitText(entry, ";")) {
                const std::string_view key = field.substr(0, field.find('='));
                fields.emplace(key, field.substr(std::min(field.size(), key.size() + 1)));
            }
        }
    }
    return perspective;
}

std::string_view getField(const PaneFields& pane, std::string_view key) {
    const auto field = pane.find(key);
    return field == pane.end() ? std::string_view() : field->second;
}

std::string_view getPaneId(const PaneFields& pane) {
    const std::string_view name = getField(pane, "name");
    for (const auto& [legacyName, id] : legacyPaneNames) {
        if (name == legacyName) {
            return id;
        }
    }
    return name;
}

/// A missing or malformed field gives a value below every FieldRange::minimum.
std::int64_t getIntegerField(const PaneFields& pane, std::string_view key) {
    return parseInteger(getField(pane, key)).value_or(-maxPixels - 1);
}

bool isIntegerInRange(std::string_view text, std::int64_t minimum, std::int64_t maximum) {
    const std::optional<std::int64_t> value = parseInteger(text);
    return value && *value >= minimum && *value <= maximum && std::to_string(*value) == text;
}

/// Returns the direction, the layer, the row, an empty string and the size.
std::vector<std::string_view> splitDockSize(std::string_view entry) {
    return splitText(entry.substr(dockSizePrefix.size()), ",)=");
}

bool isValidDockSize(std::string_view entry) {
    const std::vector<std::string_view> parts = splitDockSize(entry);
    return parts.size() == 5 && isIntegerInRange(parts[0], firstDirection, centerDirection) &&
           isIntegerInRange(parts[1], 0, maxDockIndex) && isIntegerInRange(parts[2], 0, maxDockIndex) &&
           entry.ends_with(")=" + std::string(parts[4])) && isIntegerInRange(parts[4], 0, maxPixels);
}

/// `entry` is valid. A dock without a stored size gets the best size of its panes.
bool isUsefulDockSize(std::string_view entry) {
    const std::vector<std::string_view> parts = splitDockSize(entry);
    return parseInteger(parts[0]) != bottomDirection || isIntegerInRange(parts[4], minBottomDockHeight, maxPixels);
}

bool isOnDisplay(const PaneFields& pane, const Rect& display) {
    constexpr double grabMargin = 30;
    const auto getPixels = [&](std::string_view key) { return static_cast<double>(getIntegerField(pane, key)); };
    return getPixels("floatx") + getPixels("floatw") >= display.left + grabMargin &&
           getPixels("floatx") <= display.right - grabMargin && getPixels("floaty") >= display.top - grabMargin &&
           getPixels("floaty") <= display.bottom - grabMargin && getPixels("floatw") <= display.getWidth() &&
           getPixels("floath") <= display.getHeight();
}

/// Copies the fields that a user can change from `stored` to `pane`. Returns false if one of them is invalid.
bool restorePane(PaneFields& pane, const PaneFields& stored, const std::vector<Rect>& displays) {
    if (getIntegerField(pane, "dir") == centerDirection) {
        // A user can neither move nor hide the center pane.
        return std::ranges::all_of(std::array{"state", "dir", "layer", "row", "prop"},
                                   [&](const char* key) { return getField(stored, key) == getField(pane, key); });
    }
    const std::int64_t state = getIntegerField(stored, "state") & ~transientStateFlags;
    if ((state | userStateFlags) != (getIntegerField(pane, "state") | userStateFlags)) {
        return false;
    }
    pane["state"] = std::to_string(state);
    const bool isReachable =
        std::ranges::any_of(displays, [&](const Rect& display) { return isOnDisplay(stored, display); });
    for (const auto& [key, minimum, maximum] : userFields) {
        if (!isIntegerInRange(getField(stored, key), minimum, maximum)) {
            return false;
        }
        if (isReachable || !std::string_view(key).starts_with("float")) {
            pane[key] = getField(stored, key);
        }
    }
    return true;
}

} // namespace

std::optional<std::string> sanitizeDockPerspective(std::string_view stored, std::string_view defaults,
                                                   const std::vector<Rect>& displays) {
    const DockPerspective source = parsePerspective(stored);
    DockPerspective result = parsePerspective(defaults);
    if (!stored.ends_with('|') || source.version != result.version ||
        !std::ranges::all_of(source.dockSizes, isValidDockSize)) {
        return {};
    }
    std::string text = result.version + '|';
    for (PaneFields& pane : result.panes) {
        const auto storedPane = std::ranges::find(source.panes, getPaneId(pane), getPaneId);
        const bool isValid = storedPane == source.panes.end() ? std::ranges::count(optionalPaneIds, getPaneId(pane)) > 0
                                                              : restorePane(pane, *storedPane, displays);
        if (!isValid) {
            return {};
        }
        for (const auto& [key, value] : pane) {
            text.append(key).append("=").append(value).append(";");
        }
        text.back() = '|';
    }
    for (const std::string& dockSize : source.dockSizes) {
        text += isUsefulDockSize(dockSize) ? dockSize + '|' : "";
    }
    return text;
}

} // namespace orrery

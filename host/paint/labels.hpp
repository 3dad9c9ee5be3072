#pragma once

#include "compose/draw_list.hpp"
#include "paint/text_line.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace orrery {

enum class LabelBackground : std::uint8_t {
    None,
    /// For text that may overlap lines.
    Translucent,
    /// Opaque boxes in the theme's colors of these names.
    Header,
    Accent,
};

struct PlacedLabel {
    TextLine text;
    /// The midpoint of the left edge.
    Point start;
    double angle;
    Color color;
    LabelBackground background;
    /// For a label at a distance from its mark: the ends of the line that joins them.
    std::optional<std::array<Point, 2>> leaderLine{};
};

/// Reduced omits the less important labels inside bands, to meet a frame deadline.
enum class LabelDensity : std::uint8_t { Reduced, Full };

/// Returns the guides' captions and as many mark labels as fit without overlap, by descending LabelRank.
std::vector<PlacedLabel> placeLabels(const DrawList& drawList, LabelDensity density = LabelDensity::Full);

} // namespace orrery

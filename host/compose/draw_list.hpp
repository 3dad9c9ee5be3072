#pragma once

#include "compose/theme.hpp"

#include <orrery/scene/scene.hpp>

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace orrery {

/// In pixels at scale 1.
struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// A status symbol on a mark; a fold shows the badges of all its nodes.
enum class Badge : std::uint8_t { Suspended, Error, Match, Selected, Incomplete, Moved };

struct Legend {
    struct Entry {
        std::string text;
        Color color;
    };

    std::string title;
    /// For a categorical field.
    std::vector<Entry> entries{};
    /// For a numeric field: color stops, with evenly spaced captions.
    std::vector<Color> gradient{};
    std::vector<std::string> gradientCaptions{};
};

/// The importance of a label. Members are in order of significance.
struct LabelRank {
    bool isSelected = false;
    bool isError = false;
    /// See ExtraColumn::Role::LabelPriority.
    double priority = 0;

    /// Returns whether the label is drawn even where the layout leaves no space for it.
    [[nodiscard]] bool isProminent() const { return isSelected || isError || priority > 0; }
    auto operator<=>(const LabelRank&) const = default;
};

/// How one mark is drawn.
struct MarkStyle {
    /// The color of the dot and the link.
    Color color{};
    /// The color of the band.
    Color fill{};
    /// False if none of the mark's nodes has started yet.
    bool isVisible = true;
    /// Drawn with more emphasis, as on a critical path.
    bool isHighlighted = false;
    /// A bit for each Badge.
    std::uint8_t badges = 0;
    LabelRank labelRank{};
    /// The node that `labelRank` describes: the mark's own, or the most important one that is folded into it.
    NodeId rankedNode = noNode;

    [[nodiscard]] bool hasBadge(Badge badge) const { return (badges >> static_cast<unsigned>(badge) & 1U) != 0; }
    void addBadge(Badge badge) { badges |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(badge)); }
};

/// A scene with the styles and texts that the painter needs. It may outlive its FrameComposer.
struct DrawList {
    Size size;
    const Theme* theme = nullptr;
    /// `never` at the end of the trace.
    Time time = never;
    /// An empty `legendArea` means no legend.
    Rect plotArea;
    Rect legendArea;
    std::string title;
    std::string subtitle;
    /// What size means, such as "size: bytes". It follows the subtitle or, without one, is a key in the legend.
    std::string weightCaption;
    std::string warning;
    Legend legend;
    Scene scene;
    /// Indexed by MarkId.
    std::vector<MarkStyle> markStyles;
    /// Called only for marks with space for a label; null for no labels.
    std::function<std::string(const Mark&)> getLabel;
    /// Returns the text that follows the label in a band that is wide enough; may be null.
    std::function<std::string(const Mark&)> getAmount;
};

/// Returns whether `guide` is part of the scale, which a style can turn off.
inline bool isScaleGuide(const Guide& guide) {
    return guide.kind == Guide::Kind::Grid || guide.kind == Guide::Kind::Axis;
}

/// Returns the visible mark at `point`, or noMark. Dots take priority over bands, and bands over lines.
MarkId findMarkAt(const DrawList& drawList, Point point);

} // namespace orrery

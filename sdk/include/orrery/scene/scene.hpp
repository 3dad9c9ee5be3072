#pragma once

#include <orrery/model/ids.hpp>
#include <orrery/model/tree.hpp>
#include <orrery/scene/geometry.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace orrery {

using MarkId = std::uint32_t;
inline constexpr MarkId noMark = std::numeric_limits<MarkId>::max();

/// A polyline: a range of Scene::points.
struct Path {
    std::uint32_t first = 0;
    std::uint32_t size = 0;

    [[nodiscard]] bool empty() const { return size == 0; }
};

/// The filled area between two paths that have the same direction.
struct Band {
    Path inner{};
    Path outer{};
    /// Whether it starts where the previous band ends, so that both can be filled as one shape, without a seam.
    bool joinsPrevious = false;

    [[nodiscard]] bool empty() const { return inner.empty(); }
};

/// A candidate position for a mark's label. The painter omits labels that do not fit or would overlap.
struct LabelSlot {
    enum class Placement : std::uint8_t {
        None,
        /// Horizontal, on whichever side of `position` is free.
        Beside,
        /// Extending from `position` in the direction `angle`.
        Outward,
        /// Centered on `position`, rotated by `angle`, and truncated to `maxWidth`.
        Inside,
    };

    Placement placement = Placement::None;
    Point position{};
    /// In radians, clockwise from the positive x axis. Text is flipped so that it is never upside down.
    double angle = 0;
    /// The maximum text width in pixels.
    double maxWidth = std::numeric_limits<double>::infinity();
    /// Labels with a higher priority are placed first.
    double priority = 0;
};

/// The number of nodes that a mark represents, in total and in each state at FrameParams::time.
struct MarkCounts {
    std::uint32_t nodeCount = 0;
    std::uint32_t startedCount = 0;
    std::uint32_t suspendedCount = 0;
    std::uint32_t errorCount = 0;
    std::uint32_t matchCount = 0;
    std::uint32_t selectedCount = 0;
};

/// The top nodes of a fold, as a range of indexes that only its arrangement interprets.
struct MemberRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// One graphical element: any combination of a dot, a link to its parent and a band. It has no color: the host derives
/// that from the style and from what the mark represents.
struct Mark {
    /// A Fold aggregates nodes that are too small to draw individually.
    enum class Kind : std::uint8_t { Node, Fold, Event, Lane, Group, Counter };

    Kind kind = Kind::Node;
    /// For a Fold, the node that determines its color. If `members` is set, the host sets this to the dominant member.
    NodeId node = noNode;
    EventId event = noEvent;
    LaneId lane = noLane;
    GroupId group = noGroup;
    CounterId counter = noCounter;
    /// The number of events that an Event mark represents.
    std::uint32_t eventCount = 0;

    Point position{};
    /// The radius of the dot in pixels; 0 for no dot.
    double radius = 0;
    Path link{};
    Band band{};
    /// The density of a Fold, from 0 to 1. It sets the intensity of the fill color.
    double density = 1;
    LabelSlot label{};
    /// The host adds the counts of this mark's Scene::markRanges.
    MarkCounts counts{};
    /// Optional, for a Fold: see Arrangement::sampleFold().
    MemberRange members{};
};

/// Maps `nodes` to the mark that draws or aggregates them.
struct MarkRange {
    NodeRange nodes;
    MarkId mark = noMark;
};

/// One message, or a bundle of `count` messages.
struct Arrow {
    enum class Kind : std::uint8_t { Message, Backward, Unreceived, Emphasized };

    Path path;
    Kind kind = Kind::Message;
    std::uint32_t count = 1;
    /// The fraction of `path` that the message has traveled, from 0 to 1.
    double progress = 1;
    /// The sending event of one of its messages, if known.
    EventId from = noEvent;
};

/// A reference line, a caption, or both: a ring, an axis tick, a lane name.
struct Guide {
    /// The path of a Header or a Selection is a polygon, which is filled: under the marks for a Header, and as a tint
    /// over them for a Selection. The text of a Notice says what is not shown.
    enum class Kind : std::uint8_t { Grid, Axis, Cursor, Header, Selection, Notice };
    enum class Anchor : std::uint8_t { Left, Center, Right };

    Kind kind = Kind::Grid;
    Path path{};
    std::string text{};
    /// The anchor point of the text, at its vertical center.
    Point textPosition{};
    Anchor anchor = Anchor::Center;
    /// The maximum text width in pixels.
    double maxWidth = std::numeric_limits<double>::infinity();
};

/// The content of one viewport at one time, used for painting, hit-testing and export. Its size is bounded by the pixel
/// count, not by the trace size. Paths must stay within a few viewport sizes of the viewport.
struct Scene {
    std::vector<Mark> marks;
    /// Sorted by node and disjoint. If the whole tree is in view, they cover every node.
    std::vector<MarkRange> markRanges;
    std::vector<Arrow> arrows;
    std::vector<Guide> guides;
    std::vector<Point> points;
    /// Whether the layout draws time and messages itself. If false, the host hides the marks whose nodes have not
    /// started, and draws messages between marks.
    bool showsTime = false;

    Path addPath(std::span<const Point> path);
    Path addPath(std::initializer_list<Point> path) { return addPath(std::span(path.begin(), path.size())); }
    Band addBox(const Rect& box);
    [[nodiscard]] std::span<const Point> operator[](Path path) const { return {points.data() + path.first, path.size}; }
    /// Returns the mark that draws or aggregates `node`, or noMark if `node` is out of view.
    [[nodiscard]] MarkId findMark(NodeId node) const;
};

} // namespace orrery

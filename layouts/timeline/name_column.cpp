#include "name_column.hpp"

#include "counter_values.hpp"

#include <orrery/base/text.hpp>

#include <cmath>

namespace orrery::timeline {
namespace {

constexpr double indentWidth = 12;
constexpr double captionPadding = 6;
constexpr double captionLineHeight = 14;

class NameColumnDrawer {
public:
    NameColumnDrawer(SceneWriter& writer, const Section& section)
        : writer_(writer), scene_(writer.getScene()), rows_(section.rows), tree_(section.rows.getTrackTree()),
          transform_(section.transform), plotArea_(section.transform.getPlotArea()) {}

    void addTrack(const VisibleTrack& visibleTrack) {
        const Track& track = *visibleTrack.track;
        const double indent = indentWidth * tree_[track.id].indentLevel;
        const double left = std::round(transform_.getViewport().left + TimelineTransform::sideMargin) + indent;
        const Rect box{std::min(left, plotArea_.left - 4), visibleTrack.top, plotArea_.left - 3, visibleTrack.bottom};
        if (tree_[track.id].isHeader) {
            addHeader(track, box);
        } else if (track.counterPyramid) {
            addCounterName(track, box);
        } else if (track.lane != noLane) {
            addLaneName(track, box);
        }
        const double gap = transform_.getRowTop(track.gapRow + 1) - transform_.getRowTop(track.gapRow);
        const double lineY = visibleTrack.bottom + (gap / 2);
        const bool needsLine = gap >= 2 ? !track.hasOnlyEvents() : tree_[track.id].isCollapsed;
        if (needsLine && !tree_[track.id].isHeader && lineY < plotArea_.bottom) {
            scene_.guides.push_back({.path = addHorizontalLine(scene_, plotArea_.left, plotArea_.right, lineY)});
        }
    }

private:
    void addCaption(Guide::Kind kind, std::string text, const Rect& box, double y, Path background = {}) {
        scene_.guides.push_back({.kind = kind,
                                 .path = background,
                                 .text = box.getHeight() >= minTextHeight ? std::move(text) : "",
                                 .textPosition = {box.left + captionPadding, y},
                                 .anchor = Guide::Anchor::Left,
                                 .maxWidth = std::max(0.0, box.getWidth() - captionPadding - 1)});
    }

    /// The chevron is in the margin or the indent to the left of `box`.
    void addChevron(const Track& track, const Rect& box, double y) {
        if (!hasChevron(rows_, track.id) || box.getHeight() < minTextHeight) {
            return;
        }
        const Point center{box.left - 4, std::round(y)};
        const Point tip = tree_[track.id].isCollapsed ? Point{2, 0} : Point{0, 2};
        const Point side{2 * tip.y, 2 * tip.x};
        scene_.guides.push_back({.kind = Guide::Kind::Axis,
                                 .path = scene_.addPath({center - tip - side, center + tip, center - tip + side})});
    }

    void addHeader(const Track& track, Rect box) {
        const Rect& viewport = transform_.getViewport();
        const Path background = addPolygon(scene_, {viewport.left, box.top + 1, viewport.right, box.bottom});
        box.right = tree_[track.id].isCollapsed ? box.right : plotArea_.right;
        addCaption(Guide::Kind::Header, track.caption, box, box.getCenter().y, background);
        addChevron(track, box, box.getCenter().y);
    }

    void addCounterName(const Track& track, const Rect& box) {
        const bool hasTwoLines = box.getHeight() >= 2 * captionLineHeight;
        const double y = box.getCenter().y - (hasTwoLines ? captionLineHeight / 2 : 0);
        addCaption(Guide::Kind::Header, track.caption, box, y);
        if (hasTwoLines) {
            const CounterValues counter(rows_, track);
            addCaption(Guide::Kind::Grid, counter.formatRange(counter.getRange()), box, y + captionLineHeight);
        }
    }

    /// If not all names fit, taller lanes have priority.
    void addLaneName(const Track& track, const Rect& box) {
        constexpr double basePriority = 1e6;
        const double firstRowHeight = transform_.getRowTop(track.firstRow + 1) - transform_.getRowTop(track.firstRow);
        const double maxOffset = tree_.isOverview() ? 14 : std::clamp(firstRowHeight / 2, 7.0, 16.0);
        const double y = track.hasOnlyEvents() ? box.getCenter().y : std::min(box.top + maxOffset, box.getCenter().y);
        Mark nameMark{.kind = Mark::Kind::Lane, .lane = track.lane};
        // The host labels the mark with the full name.
        if (!tree_.isOverview() && track.caption != rows_.getTrace().lanes[track.lane].name) {
            addCaption(Guide::Kind::Header, track.caption, box, y);
        } else if (y >= lastNameY_ + captionLineHeight || box.getHeight() >= minTextHeight) {
            nameMark.label = {LabelSlot::Placement::Outward,
                              {box.left, y},
                              0,
                              box.getWidth() - captionPadding - 1,
                              basePriority + std::floor(box.getHeight() / 3)};
            lastNameY_ = y;
        }
        const double lifelineY = transform_.getRowCenter(track.firstRow);
        if (track.hasOnlyEvents() && box.getHeight() >= minTextHeight / 2 && box.contains({box.left, lifelineY})) {
            nameMark.link = addHorizontalLine(scene_, plotArea_.left, plotArea_.right, lifelineY);
        }
        writer_.addBox(nameMark, box, false);
        addChevron(track, box, y);
        addThinRowCaption(track, box);
    }

    void addThinRowCaption(const Track& track, Rect box) {
        const RowId firstThinRow = track.getFirstThinRow();
        box.top = std::max(box.top + captionLineHeight, transform_.getSnappedRowTop(firstThinRow));
        if (firstThinRow < track.gapRow && box.getHeight() >= minTextHeight) {
            addCaption(Guide::Kind::Header, "+ " + formatCount(track.gapRow - firstThinRow, "deeper row"), box,
                       box.getCenter().y);
        }
    }

    SceneWriter& writer_;
    Scene& scene_;
    const RowLayout& rows_;
    const TrackTree& tree_;
    const TimelineTransform& transform_;
    const Rect& plotArea_;
    double lastNameY_ = std::numeric_limits<double>::lowest();
};

/// Returns "12 rows above" for the rows [`first`, `last`), without the gaps, or "".
std::string describeRows(const RowLayout& rows, RowId begin, RowId end, std::string_view direction) {
    std::size_t rowCount = end - std::min(begin, end);
    for (const RowKind kind : {RowKind::Gap, RowKind::Omitted}) {
        const auto index = static_cast<std::size_t>(kind);
        rowCount -= begin < end ? rows[end].countsAbove.at(index) - rows[begin].countsAbove.at(index) : 0;
    }
    return rowCount == 0 ? "" : formatCount(rowCount, "row") + ' ' + std::string(direction);
}

} // namespace

bool hasChevron(const RowLayout& rows, TrackId track) {
    const TrackTree& tree = rows.getTrackTree();
    const Track& trackRows = rows.getTrackById(track);
    const bool isTall = trackRows.gapRow > trackRows.firstRow + 1 || tree.getSubtree(track).size() > 1;
    return tree[track].isCollapsed || (tree[track].isCollapsible && isTall && (tree.hasHierarchy() || tree.isLarge()));
}

void addTrackNames(SceneWriter& writer, const Section& section) {
    NameColumnDrawer drawer(writer, section);
    for (const VisibleTrack& visibleTrack : section.plan.visibleTracks) {
        drawer.addTrack(visibleTrack);
    }
}

void addScrollCaptions(Scene& scene, const RowLayout& rows, const TimelineTransform& transform) {
    const Rect& plotArea = transform.getPlotArea();
    const Rect& viewport = transform.getViewport();
    const double left = viewport.left + TimelineTransform::sideMargin + captionPadding;
    const RowId firstRow = transform.findRowAt(plotArea.top);
    if (transform.getRowsTop() < plotArea.top) {
        scene.guides.push_back({.kind = Guide::Kind::Axis,
                                .path = addHorizontalLine(scene, viewport.left, viewport.right, plotArea.top - 1)});
    } else if (firstRow < rows.size() && rows.getTrackTree()[rows[firstRow].track].indentLevel > 0) {
        scene.guides.push_back(
            {.text = rows.getTrackById(getParentTrack(rows.getTrace(), rows[firstRow].track)).caption,
             .textPosition = {left, plotArea.top - 13},
             .anchor = Guide::Anchor::Left,
             .maxWidth = std::max(0.0, plotArea.left - left - 3)});
    }

    const std::string& hiddenTracks = rows.getHiddenTrackSummary();
    const RowId firstScrollingRow = transform.isFixed(0) ? rows.getPinnedRowCount() : 0;
    std::string text;
    for (const std::string& part : {describeRows(rows, firstScrollingRow, firstRow, "above"),
                                    describeRows(rows, transform.findRowAt(plotArea.bottom + 1), rows.size(), "below"),
                                    hiddenTracks.empty() ? "" : hiddenTracks + " not shown"}) {
        text += (text.empty() || part.empty() ? "" : "  ·  ") + part;
    }
    if (!text.empty() && plotArea.bottom < viewport.bottom) {
        scene.guides.push_back({.kind = Guide::Kind::Notice,
                                .text = text,
                                .textPosition = {left, viewport.bottom - (TimelineTransform::footerHeight / 2)},
                                .anchor = Guide::Anchor::Left});
    }
}

} // namespace orrery::timeline

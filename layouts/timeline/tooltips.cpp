#include "tooltips.hpp"

#include "counter_values.hpp"

#include <orrery/base/text.hpp>

#include <cmath>

namespace orrery::timeline {
namespace {

constexpr std::size_t maxTooltipNameLength = 200;

void describeCounter(const RowLayout& rows, const Track& track, const TimelineTransform& transform, double x,
                     std::vector<std::string>& lines) {
    const CounterValues counter(rows, track);
    const Column<double>& values = rows.getTrace().counters[counter.getId()].values;
    const std::size_t sampleCount = x < transform.getPlotArea().left ? 0 : counter.countSamplesUpTo(transform, x);
    if (sampleCount > 0 && std::isfinite(values[sampleCount - 1])) {
        lines.push_back(counter.formatRange({values[sampleCount - 1], values[sampleCount - 1]}));
        if (const ValueRange range = counter.queryColumns(transform, x - 0.5, 1, 1).front();
            range.minimum < range.maximum) {
            lines.push_back("in this pixel: " + counter.formatRange(range));
        }
    }
    lines.push_back(formatCount(values.size(), "sample") + ": " + counter.formatRange(counter.getRange()));
}

/// Returns "3 lanes and 1 counter" for the descendants of `track` that have content.
std::string describeDescendants(const RowLayout& rows, TrackId track) {
    const TrackTree& tree = rows.getTrackTree();
    std::size_t laneCount = 0;
    std::size_t counterCount = 0;
    for (const TrackId descendant : tree.getSubtree(track).subspan(1)) {
        const bool isCounter = getTrackCounter(rows.getTrace(), descendant) != noCounter;
        (isCounter ? counterCount : laneCount) += tree[descendant].isHeader ? 0 : 1;
    }
    return formatTrackCounts(laneCount, counterCount);
}

} // namespace

std::vector<std::string> describeTrackAt(const RowLayout& rows, const TimelineTransform& transform, Point point) {
    const RowId row = transform.findVisibleRowAt(point.y);
    if (row == noRow || rows.getTrack(row).caption.empty()) {
        return {};
    }
    const Track& track = rows.getTrack(row);
    const bool isInNameColumn = point.x < transform.getPlotArea().left;
    if (!isInNameColumn && rows[row].kind != RowKind::Header && rows[row].kind != RowKind::Counter) {
        return {};
    }
    std::vector lines{truncateText(getTrackName(rows.getTrace(), track.id).fullName, maxTooltipNameLength)};
    if (track.counterPyramid) {
        describeCounter(rows, track, transform, point.x, lines);
        return lines;
    }
    if (const std::string& systemId = rows.getTrace().lanes[track.lane].systemId; !systemId.empty()) {
        lines.push_back("id " + truncateText(systemId, maxTooltipNameLength));
    }
    if (const std::string descendants = describeDescendants(rows, track.id); !descendants.empty()) {
        lines.push_back("contains " + descendants);
    }
    if (rows.getTrackTree()[track.id].isCollapsed) {
        if (const std::uint64_t peak = track.loadChart->getPeak(); peak > 1) {
            lines.push_back("up to " + formatCount(peak, "top-level slice") + " at once");
        }
        lines.emplace_back("click to expand");
    } else if (row >= track.getFirstThinRow() && row < track.gapRow) {
        lines.emplace_back("click to enlarge the deeper rows");
    }
    return lines;
}

} // namespace orrery::timeline

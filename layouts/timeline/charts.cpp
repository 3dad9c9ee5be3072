#include "counter_values.hpp"
#include "drawing.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::timeline {
namespace {

/// Columns get wider than a pixel when more chart layers than this are in view.
constexpr double maxFullResolutionLayers = 8;
constexpr double counterAreaDensity = 0.1;
constexpr double summaryDensity = 0.6;

class ChartDrawer {
public:
    ChartDrawer(SceneWriter& writer, const Section& section)
        : writer_(writer), scene_(writer.getScene()), section_(section), rows_(section.rows),
          transform_(section.transform), plotArea_(section.transform.getPlotArea()),
          denseColumnWidth_(
              std::max(1.0, std::ceil(static_cast<double>(section.plan.chartLayerCount) / maxFullResolutionLayers))) {}

    void draw() {
        for (const VisibleRow& visibleRow : section_.plan.visibleRows) {
            const Track& track = rows_.getTrack(visibleRow.row);
            const RowKind kind = rows_[visibleRow.row].kind;
            setColumnWidth(denseColumnWidth_);
            if (kind == RowKind::Load) {
                addLoadChart(track, visibleRow);
            } else if (kind == RowKind::Header && track.loadChart) {
                addSummary(track, visibleRow);
            } else if (kind == RowKind::Counter) {
                addCounter(track, visibleRow);
            }
        }
    }

private:
    void setColumnWidth(double width) {
        columnWidth_ = width;
        columnCount_ = static_cast<std::size_t>(plotArea_.getWidth() / width);
    }

    [[nodiscard]] double getColumnLeft(std::size_t column) const {
        return plotArea_.left + (columnWidth_ * static_cast<double>(column));
    }

    /// Adds a step function that is at `getY(column)` in the columns [`first`, `last`).
    template <typename GetY>
    Path addContour(const VisibleRow& visibleRow, std::size_t first, std::size_t last, GetY getY) {
        std::vector<Point> points;
        for (std::size_t column = first; column < last; ++column) {
            const double y = std::clamp(std::round(getY(column)), visibleRow.top, visibleRow.bottom);
            if (points.empty() || points.back().y != y) {
                points.insert(points.end(), 2, {getColumnLeft(column), y});
            }
            points.back().x = getColumnLeft(column + 1);
        }
        return scene_.addPath(points);
    }

    /// Adds the upper edge of a chart in which `computeHeight(count)` is the height of each of `counts`.
    template <typename ComputeHeight>
    Path addLoadContour(const VisibleRow& visibleRow, std::span<const double> counts, ComputeHeight computeHeight) {
        const double baselineY = std::round(transform_.getRowTop(visibleRow.row + 1));
        return addContour(visibleRow, 0, columnCount_, [&](std::size_t column) {
            // A nonzero count is at least 1 pixel high.
            return baselineY - (counts[column] > 1e-6 ? std::max(1.0, computeHeight(counts[column])) : 0);
        });
    }

    void accumulateLayer(const LoadChart::Layer& layer, std::span<double> counts) const {
        double previousIntegral = layer.integrateTo(transform_.xToTimeOffset(plotArea_.left));
        for (std::size_t column = 0; column < columnCount_; ++column) {
            const double integral = layer.integrateTo(transform_.xToTimeOffset(getColumnLeft(column + 1)));
            counts[column] += (integral - std::exchange(previousIntegral, integral)) *
                              transform_.getPixelsPerTimeUnit() / columnWidth_;
        }
    }

    [[nodiscard]] double getRowHeight(const VisibleRow& visibleRow) const {
        return transform_.getRowTop(visibleRow.row + 1) - transform_.getRowTop(visibleRow.row);
    }

    /// Draws a stacked area chart, on the same scale for all lanes.
    void addLoadChart(const Track& track, const VisibleRow& visibleRow) {
        const double pixelsPerSpan = getRowHeight(visibleRow) / static_cast<double>(rows_.getPeakLoad());
        const auto computeHeight = [&](double count) { return count * pixelsPerSpan; };
        std::vector<double> counts(columnCount_);
        Path lowerContour = addLoadContour(visibleRow, counts, computeHeight);
        for (const LoadChart::Layer& layer : track.loadChart->getLayers()) {
            accumulateLayer(layer, counts);
            const Path upperContour = addLoadContour(visibleRow, counts, computeHeight);
            writer_.addMark({.node = layer.getSampleNode(),
                             .lane = track.lane,
                             .band = {std::exchange(lowerContour, upperContour), upperContour}});
        }
        if (visibleRow.getHeight() >= 2 * minTextHeight) {
            scene_.guides.push_back({.text = "up to " + formatCount(track.loadChart->getPeak()) + " at once",
                                     .textPosition = {plotArea_.left + 6, visibleRow.top + 8},
                                     .anchor = Guide::Anchor::Left});
        }
    }

    void addSummary(const Track& track, const VisibleRow& visibleRow) {
        // The square root keeps one busy thread among many visible.
        const auto computeHeight = [&](double count) {
            const auto peak = static_cast<double>(std::max<std::uint64_t>(1, track.loadChart->getPeak()));
            return 0.82 * getRowHeight(visibleRow) * std::sqrt(count / peak);
        };
        std::vector<double> counts(columnCount_);
        const Path baseline = addLoadContour(visibleRow, counts, computeHeight);
        for (const LoadChart::Layer& layer : track.loadChart->getLayers()) {
            accumulateLayer(layer, counts);
        }
        const double centerY = (visibleRow.top + visibleRow.bottom) / 2;
        const MarkId mark = writer_.addMark({.kind = Mark::Kind::Counter,
                                             .lane = track.lane,
                                             .position = {plotArea_.left + 5, centerY},
                                             .band = {baseline, addLoadContour(visibleRow, counts, computeHeight)},
                                             .density = summaryDensity});
        for (const NodeRange nodes : track.collapsedNodes) {
            writer_.addMarkRange(nodes, mark);
        }
        addCollapsedSelection(track, visibleRow);
    }

    /// Puts the badge of the selected span at its time.
    void addCollapsedSelection(const Track& track, const VisibleRow& visibleRow) {
        const NodeId node = section_.frame.selectedNode;
        const EventId start = EventId::startOf(node);
        if (!rows_.getNodeRange().contains(node) || rows_.getDepth(start) == noDepth ||
            rows_.findRow(start) != visibleRow.row) {
            return;
        }
        const TimeSpan interval = rows_.getInterval(node);
        if (transform_.timeToX(interval.last) >= plotArea_.left &&
            transform_.timeToX(interval.first) <= plotArea_.right) {
            const Rect box = transform_.computeBox(interval, visibleRow.top, visibleRow.bottom);
            writer_.addMarkRange({node, node + 1}, writer_.addBox({.node = node, .lane = track.lane}, box, true));
        }
    }

    /// Draws the area between 0 and the value and, over it, the range of the values in each column.
    void addCounter(const Track& track, const VisibleRow& visibleRow) {
        const CounterValues counter(rows_, track);
        // With fewer samples than columns, the samples bound the painting cost.
        if (counter.countSamplesUpTo(transform_, plotArea_.right) <
            counter.countSamplesUpTo(transform_, plotArea_.left) + columnCount_) {
            setColumnWidth(1);
        }
        std::vector<ValueRange> ranges = counter.queryColumns(transform_, plotArea_.left, columnWidth_, columnCount_);
        std::size_t first = columnCount_;
        std::size_t last = 0;
        for (std::size_t column = 0; column < columnCount_; ++column) {
            if (ranges[column].empty()) {
                ranges[column] = {0, 0};
            } else {
                first = std::min(first, column);
                last = column + 1;
            }
        }
        if (first >= last) {
            return;
        }
        ValueRange scale = counter.getRange();
        scale.extend({0, 0});
        const double bottom = transform_.getRowTop(visibleRow.row + 1) - 1;
        const double height = 0.88 * getRowHeight(visibleRow);
        // Halved, so that the difference of two finite values is finite.
        const double halfExtent = (scale.maximum / 2) - (scale.minimum / 2);
        const auto valueToY = [&](double value) {
            return std::round(bottom -
                              (halfExtent > 0 ? ((value / 2) - (scale.minimum / 2)) / halfExtent * height : 0));
        };
        const auto addBand = [&](double density, auto getLowerY, auto getUpperY) {
            writer_.addMark({.kind = Mark::Kind::Counter,
                             .lane = track.lane,
                             .counter = counter.getId(),
                             .position = {getColumnLeft(first), (visibleRow.top + visibleRow.bottom) / 2},
                             .band = {addContour(visibleRow, first, last, getLowerY),
                                      addContour(visibleRow, first, last, getUpperY)},
                             .density = density});
        };
        addBand(
            counterAreaDensity, [&](std::size_t column) { return valueToY(std::min(0.0, ranges[column].minimum)); },
            [&](std::size_t column) { return valueToY(std::max(0.0, ranges[column].maximum)); });
        addBand(
            1, [&](std::size_t column) { return valueToY(ranges[column].minimum) + 1; },
            [&](std::size_t column) { return valueToY(ranges[column].maximum) - 1; });
    }

    SceneWriter& writer_;
    Scene& scene_;
    const Section& section_;
    const RowLayout& rows_;
    const TimelineTransform& transform_;
    const Rect& plotArea_;
    double denseColumnWidth_;
    /// Of the chart that is being drawn.
    double columnWidth_ = 1;
    std::size_t columnCount_ = 0;
};

} // namespace

void addCharts(SceneWriter& writer, const Section& section) {
    ChartDrawer(writer, section).draw();
}

} // namespace orrery::timeline

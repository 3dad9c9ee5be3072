#include "arrows.hpp"
#include "axis.hpp"
#include "lane_actions.hpp"
#include "name_column.hpp"
#include "range_selection.hpp"
#include "tooltips.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/plugin/entry.hpp>

namespace orrery::timeline {
namespace {

class TimelineArrangement final : public Arrangement {
public:
    TimelineArrangement(const Trace& trace, NodeId root, const Settings& settings, const Progress& progress)
        : settings_(settings), rows_(trace, root, settings_, progress), durations_(rows_), messages_(rows_),
          runStart_(computeVisibleTimeSpan(trace, trace.at).first) {}

    [[nodiscard]] Scene scene(const FrameParams& frame) const override {
        Scene scene;
        scene.showsTime = true;
        const TimelineTransform transform(rows_, frame);
        if (transform.getPlotArea().getWidth() < 1 || transform.getPlotArea().getHeight() < 1) {
            return scene;
        }
        const Scope* const scope = showsRecordedTime(rows_.getTrace()) ? frame.selectedScope.get() : nullptr;
        if (scope != nullptr) {
            addRulerSelection(scene, rows_, transform, *scope);
        }
        addAxis(scene, rows_, transform, frame, runStart_);
        addScrollCaptions(scene, rows_, transform);

        SceneWriter writer(scene);
        if (transform.isAtOrigin() && rows_.getNodeRange().size() > 0) {
            addCornerFold(writer, frame.viewport);
        }
        const Section section{rows_, durations_, transform, frame};
        addGroupRows(writer, section);
        if (transform.isFixed(0)) {
            const TimelineTransform pinnedTransform = transform.getPinnedSection();
            addSection(writer, {rows_, durations_, pinnedTransform, frame}, scope);
        }
        addSection(writer, section, scope);
        writer.finish();
        addArrows(scene, rows_, messages_, transform, frame);
        return scene;
    }

    [[nodiscard]] Camera zoomCamera(const FrameParams& frame, Point pointer, double factor) const override {
        return TimelineTransform(rows_, frame).zoomCamera(pointer, factor);
    }

    [[nodiscard]] Camera panCamera(const FrameParams& frame, Point from, Point to) const override {
        return TimelineTransform(rows_, frame).panCamera(to - from);
    }

    [[nodiscard]] Camera fitCamera(const FrameParams& frame, NodeId node) const override {
        const Trace& trace = rows_.getTrace();
        if (!trace.hasNodeTimes() || !rows_.getNodeRange().contains(node) || node == rows_.getNodeRange().first) {
            return {};
        }
        return TimelineTransform(rows_, frame)
            .fitCamera(rows_.getInterval(node), rows_.findRow(rows_.findFirstSpanStart(node)));
    }

    [[nodiscard]] std::optional<ScrollRange> getScrollRange(const FrameParams& frame) const override {
        return TimelineTransform(rows_, frame).getScrollRange();
    }

    [[nodiscard]] bool isOnRuler(const FrameParams& frame, Point point) const override {
        const Rect ruler{TimelineTransform(rows_, frame).getPlotArea().left, frame.viewport.top, frame.viewport.right,
                         frame.viewport.top + TimelineTransform::axisHeight};
        return showsRecordedTime(rows_.getTrace()) && ruler.contains(point);
    }

    [[nodiscard]] std::optional<Scope> selectScope(const FrameParams& frame, Point from, Point to) const override {
        if (!showsRecordedTime(rows_.getTrace())) {
            return {};
        }
        return selectDraggedScope(rows_, TimelineTransform(rows_, frame), from, to);
    }

    [[nodiscard]] Camera fitCameraToScope(const FrameParams& frame, const Scope& scope) const override {
        return showsRecordedTime(rows_.getTrace())
                   ? TimelineTransform(rows_, frame).fitCamera(clampScopeRange(rows_, scope), noRow)
                   : frame.camera;
    }

    [[nodiscard]] std::vector<LayoutAction> listActions(const FrameParams& frame,
                                                        std::optional<Point> point) const override {
        return point ? listTrackActions(rows_, settings_, TimelineTransform(rows_, frame), *point)
                     : listGlobalActions(rows_, settings_, frame);
    }

    [[nodiscard]] std::vector<std::string> describePoint(const FrameParams& frame, Point point) const override {
        return describeTrackAt(rows_, TimelineTransform(rows_, frame), point);
    }

    [[nodiscard]] std::vector<std::optional<Point>> getEventPositions(const FrameParams& frame,
                                                                      std::span<const EventId> events) const override {
        const TimelineTransform transform(rows_, frame);
        std::vector<std::optional<Point>> positions(events.size());
        std::ranges::transform(events, positions.begin(), [&](EventId event) -> std::optional<Point> {
            const Time time = rows_.getTrace().at.valueOr(event, never);
            const RowId row = time == never ? noRow : rows_.findRow(event);
            // The lane names and the axis cover everything to the left of and above the plot area.
            const bool isUnobscured =
                row != noRow && transform.timeToX(time) >= transform.getPlotArea().left &&
                (transform.isFixed(row) || transform.getRowCenter(row) >= transform.getPlotArea().top);
            return isUnobscured ? std::optional(Point{transform.timeToX(time), transform.getRowCenter(row)})
                                : std::nullopt;
        });
        return positions;
    }

    void sampleFold(const Mark& fold, FoldQuery query, std::vector<WeightedNode>& samples) const override {
        durations_.sampleSpans(fold.members, query, samples);
    }

private:
    /// Nodes without a mark get their badges in the corner.
    void addCornerFold(SceneWriter& writer, const Rect& viewport) const {
        const Point corner{viewport.left + TimelineTransform::sideMargin + 6,
                           viewport.top + TimelineTransform::axisHeight - 10};
        const NodeRange nodes = rows_.getNodeRange();
        writer.addMarkRange(nodes, writer.addMark({.kind = Mark::Kind::Fold, .node = nodes.first, .position = corner}));
    }

    static void addSection(SceneWriter& writer, const Section& section, const Scope* scope) {
        addTrackNames(writer, section);
        addLanes(writer, section);
        addCharts(writer, section);
        if (scope != nullptr) {
            addLaneSelection(writer.getScene(), section, *scope);
        }
    }

    TimelineSettings settings_;
    RowLayout rows_;
    DurationIndex durations_;
    MessageIndexes messages_;
    Time runStart_;
};

class Timeline final : public Layout {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"timeline", "each lane along time, with its spans, events, messages, groups and counters",
                listTimelineParameters()};
    }

    [[nodiscard]] int getMenuOrder() const override { return 6; }
    [[nodiscard]] bool canShow(const Trace& trace) const override {
        return !trace.at.empty() || !trace.counters.empty();
    }

    [[nodiscard]] std::unique_ptr<Arrangement> arrange(const Trace& trace, NodeId root, const Settings& settings,
                                                       const Progress& progress) const override {
        if (!canShow(trace)) {
            throw Error("this input has no times, so it has no timeline; choose a tree layout, such as icicle");
        }
        return std::make_unique<TimelineArrangement>(trace, root, settings, progress);
    }
};

} // namespace
} // namespace orrery::timeline

ORRERY_PLUGIN(orrery::timeline::Timeline);

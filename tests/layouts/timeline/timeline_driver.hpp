#pragma once

#include "layout_helpers.hpp"

namespace orrery::test {

/// Processes "p0", "p1", ..., with threads "p0 / main" and "p0 / io". A thread has a stack of `depth` spans from 100 to
/// 900 ms, with labels such as "p0 / main 0". "main" of the process `busyProcess` also has 1,000 spans from 900 ms.
inline Trace buildProcessTrace(int processCount, int depth, int busyProcess = -1) {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    for (int index = 0; index < processCount; ++index) {
        const std::string processName = 'p' + std::to_string(index);
        const LaneId process = builder.addContainerLane(processName, std::to_string(70 + index));
        for (const std::string threadName : {"io", "main"}) {
            const std::string name = std::string(processName).append(" / ").append(threadName);
            const LaneId thread = builder.addLane(name);
            builder.lane(thread).parent = process;
            NodeId parent = noNode;
            for (int level = 0; level < depth; ++level) {
                parent = addSpan(builder, name + ' ' + std::to_string(level), parent, thread, 100, 900);
            }
            for (Time start = 900; index == busyProcess && threadName == "main" && start < 1900; ++start) {
                addSpan(builder, "task", noNode, thread, start, start + 1);
            }
        }
    }
    return std::move(builder).finish({});
}

/// Operates a timeline as the window does: an action changes the settings, and the camera is kept.
class TimelineDriver {
public:
    explicit TimelineDriver(Trace sourceTrace, Value::Map settings = {})
        : trace(std::move(sourceTrace)), timeline(arrangeLayout("timeline", trace, settings)),
          settings_(std::move(settings)) {}

    [[nodiscard]] Scene getScene() const { return timeline->scene(frame); }

    /// Returns whether the span `label` has its own mark.
    [[nodiscard]] bool showsSpan(const std::string& label) const {
        const NodeId node = findNodeByLabel(trace, label);
        return std::ranges::count(filterMarks(getScene(), Mark::Kind::Node), node, &Mark::node) > 0;
    }
    [[nodiscard]] Rect getSpanBox(const std::string& label) const {
        REQUIRE(showsSpan(label));
        return getMarkBox(getScene(), trace, label);
    }
    [[nodiscard]] Point getCaptionPosition(const std::string& text) const {
        const Scene scene = getScene();
        const auto guide = std::ranges::find_if(scene.guides, [&](const Guide& candidate) {
            return candidate.kind == Guide::Kind::Header && candidate.text == text;
        });
        REQUIRE(guide != scene.guides.end());
        return guide->textPosition;
    }

    void scrollBy(double distance) { frame.camera = timeline->panCamera(frame, {0, distance}, {}); }

    void runAction(const std::string& id, std::optional<Point> point = {}) {
        applyAction(point, &LayoutAction::id, id);
    }
    /// Without a `point`, reveals the selection.
    void runClickAction(std::optional<Point> point) { applyAction(point, &LayoutAction::isClickAction, true); }

    Trace trace;
    std::unique_ptr<Arrangement> timeline;
    FrameParams frame = defaultFrame;

private:
    template <typename T> void applyAction(std::optional<Point> point, T LayoutAction::* member, const T& expected) {
        const std::vector<LayoutAction> actions = timeline->listActions(frame, point);
        REQUIRE(std::ranges::count(actions, expected, member) == 1);
        for (const auto& [name, value] : std::ranges::find(actions, expected, member)->settings) {
            assignValue(settings_, name, value);
        }
        timeline = arrangeLayout("timeline", trace, settings_);
    }

    Value::Map settings_;
};

} // namespace orrery::test

#pragma once

#include "loader/plugin_registry.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/plugin/layout.hpp>

#include <algorithm>

namespace orrery::test {

inline const FrameParams defaultFrame{.viewport = {0, 50, 1200, 750}};

inline std::unique_ptr<Arrangement> arrangeLayout(const std::string& layout, const Trace& trace,
                                                  const Value::Map& settings = {}, NodeId root = 0) {
    const LoadedStage<Layout>& loaded = getRegistry().getLayout(layout);
    return loaded.stage->arrange(trace, root, Settings(loaded.info.parameters, settings), {});
}

inline std::vector<Mark> filterMarks(const Scene& scene, Mark::Kind kind) {
    std::vector<Mark> marks;
    std::ranges::copy_if(scene.marks, std::back_inserter(marks), [&](const Mark& mark) { return mark.kind == kind; });
    return marks;
}

inline std::string joinGuideTexts(const Scene& scene) {
    std::string text;
    for (const Guide& guide : scene.guides) {
        text += guide.text + '\n';
    }
    return text;
}

inline NodeId addSpan(TraceBuilder& builder, const std::string& label, NodeId parent, LaneId lane, Time start,
                      Time end) {
    const NodeId node = builder.addNode(parent, builder.intern(label));
    builder.setLane(node, lane);
    builder.setStart(node, start);
    builder.setEnd(node, end);
    return node;
}

inline Rect getMarkBox(const Scene& scene, const Mark& mark) {
    const Point first = scene[mark.band.inner].front();
    const Point last = scene[mark.band.outer].back();
    return {first.x, first.y, last.x, last.y};
}

inline Rect getMarkBox(const Scene& scene, const Trace& trace, const std::string& label) {
    return getMarkBox(scene, scene.marks.at(scene.findMark(findNodeByLabel(trace, label))));
}

/// Adds a message and returns its send event.
inline EventId addMessage(TraceBuilder& builder, LaneId from, Time sendTime, LaneId to, Time receiveTime) {
    const EventId sendEvent = builder.addInstant(EventKind::Send, from, sendTime);
    builder.addMessage(sendEvent, builder.addInstant(EventKind::Receive, to, receiveTime));
    return sendEvent;
}

/// In each round of 10 time units, every lane works and then sends to the next one.
inline Trace buildRingTrace(LaneId laneCount, int roundCount) {
    TraceBuilder builder;
    const StringId label = builder.intern("work");
    for (LaneId lane = 0; lane < laneCount; ++lane) {
        builder.addLane("rank " + std::to_string(lane));
    }
    for (LaneId lane = 0; lane < laneCount; ++lane) {
        for (Time start = 0; start < Time{10} * roundCount; start += 10) {
            const NodeId node = builder.addNode(noNode, label);
            builder.setLane(node, lane);
            builder.setStart(node, start);
            builder.setEnd(node, start + 4);
            addMessage(builder, lane, start + 5, (lane + 1) % laneCount, start + 9);
        }
    }
    return std::move(builder).finish({});
}

/// Whether everything in the scene is near the viewport.
inline bool isNearViewport(const Scene& scene, const Rect& viewport) {
    const Rect bounds = viewport.inflate(2 * (viewport.getWidth() + viewport.getHeight()));
    return std::ranges::all_of(scene.points, [&](Point point) { return bounds.contains(point); }) &&
           std::ranges::all_of(scene.marks, [&](const Mark& mark) { return bounds.contains(mark.position); });
}

} // namespace orrery::test

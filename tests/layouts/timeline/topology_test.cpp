#include "layout_helpers.hpp"

#include "support/trees.hpp"

namespace orrery::test {

TEST_CASE("A topology's ring has its lanes in the order of their numbers, clockwise from the top") {
    TraceBuilder builder;
    for (const char* name : {"p10", "p2", "p1", "p3"}) {
        builder.addInstant(EventKind::Mark, builder.addLane(name), 0);
    }
    const Scene scene = arrangeLayout("topology", std::move(builder).finish({}))->scene(defaultFrame);
    CHECK(scene.showsTime);
    std::vector<Point> positions(4);
    for (const Mark& mark : filterMarks(scene, Mark::Kind::Lane)) {
        positions.at(mark.lane) = mark.position - defaultFrame.viewport.getCenter();
    }
    const double radius = -positions[2].y;
    CHECK(radius > 200);
    CHECK(positions[1].x == Approx(radius));
    CHECK(positions[3].y == Approx(radius));
    CHECK(positions[0].x == Approx(-radius));
    CHECK_THAT(joinGuideTexts(scene), containsText("No message"));
}

TEST_CASE("A topology omits container and sample lanes") {
    TraceBuilder builder;
    const LaneId process = builder.addContainerLane("process");
    const LaneId thread = builder.addLane("thread");
    builder.lane(thread).parent = process;
    builder.lane(builder.addLane("thread (samples)")).kind = LaneKind::Samples;
    builder.addInstant(EventKind::Mark, thread, 0);
    const Trace trace = std::move(builder).finish({});
    const std::vector<Mark> lanes =
        filterMarks(arrangeLayout("topology", trace)->scene(defaultFrame), Mark::Kind::Lane);
    REQUIRE(lanes.size() == 1);
    CHECK(trace.lanes[lanes[0].lane].name == "thread");
}

TEST_CASE("A topology's grid is filled row by row") {
    const Trace trace = buildRingTrace(12, 1);
    for (const auto& [requestedColumns, expectedColumns] : {std::pair(0, 4U), std::pair(6, 6U)}) {
        const Scene scene =
            arrangeLayout("topology", trace, {{"shape", "grid"}, {"columns", requestedColumns}})->scene(defaultFrame);
        const std::vector<Mark> lanes = filterMarks(scene, Mark::Kind::Lane);
        REQUIRE(lanes.size() == 12);
        CHECK(lanes[expectedColumns - 1].position.y == lanes[0].position.y);
        CHECK(lanes[expectedColumns].position.x == lanes[0].position.x);
        CHECK(lanes[expectedColumns].position.y > lanes[0].position.y);
    }
}

TEST_CASE("A topology shows all routes at the end, and in-flight messages during replay") {
    const Trace trace = buildRingTrace(5, 3);
    const auto topology = arrangeLayout("topology", trace);
    const Scene finalScene = topology->scene(defaultFrame);
    const std::vector<Mark> lanes = filterMarks(finalScene, Mark::Kind::Lane);
    REQUIRE(finalScene.arrows.size() == 5);
    for (const Arrow& arrow : finalScene.arrows) {
        const Mark& next = lanes.at((trace.getEventLane(arrow.from) + 1) % 5);
        CHECK(arrow.count == 3);
        CHECK(getLength(finalScene[arrow.path].back() - next.position) < 2 * next.radius);
    }

    const Scene workScene = topology->scene({.viewport = defaultFrame.viewport, .time = 12});
    CHECK(workScene.arrows.empty());
    CHECK(trace.at[filterMarks(workScene, Mark::Kind::Event).at(0).event] == 10);
    const Scene sendScene = topology->scene({.viewport = defaultFrame.viewport, .time = 16, .phase = 0.5});
    REQUIRE(sendScene.arrows.size() == 5);
    CHECK(sendScene.arrows[0].progress == Approx(1.5 / 4));
    CHECK(trace.at[sendScene.arrows[0].from] == 15);
}

TEST_CASE("A topology of many lanes aggregates neighbors until it is zoomed") {
    const Trace trace = buildRingTrace(10'000, 2);
    const NodeId node = 1 + (2 * 7777);
    for (const char* shape : {"ring", "grid"}) {
        const auto topology = arrangeLayout("topology", trace, {{"shape", shape}});
        const Scene fullScene = topology->scene(defaultFrame);
        CHECK(fullScene.marks.size() < 2000);
        CHECK(!fullScene.arrows.empty());
        CHECK(fullScene.arrows.size() < 500);
        CHECK_THAT(joinGuideTexts(fullScene), containsText("each point represents"));

        FrameParams frame{defaultFrame.viewport, topology->fitCamera(defaultFrame, node)};
        const Point pointer = frame.viewport.getCenter();
        frame.camera = topology->zoomCamera(frame, pointer, 1.5);
        const Scene zoomedScene = topology->scene(frame);
        const auto lane = std::ranges::find(zoomedScene.marks, LaneId{7777}, &Mark::lane);
        REQUIRE(lane != zoomedScene.marks.end());
        CHECK(getLength(lane->position - pointer) < 1);
        CHECK(isNearViewport(zoomedScene, frame.viewport));
    }
}

TEST_CASE("A topology needs lanes") {
    CHECK_THROWS_WITH(arrangeLayout("topology", buildFan(3)), containsText("no lanes"));
}

} // namespace orrery::test

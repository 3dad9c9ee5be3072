#include "layout_helpers.hpp"

#include "support/trees.hpp"

#include <random>

namespace orrery::test {
namespace {

Trace buildNestedSpans() {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    const LaneId front = builder.addLane("front");
    const LaneId back = builder.addLane("back");
    const NodeId outer = addSpan(builder, "outer", noNode, front, 1000, 2000);
    addSpan(builder, "first", outer, front, 1000, 1250);
    const NodeId second = addSpan(builder, "second", outer, front, 1500, 2000);
    addSpan(builder, "remote", second, back, 1750, 1900);
    return std::move(builder).finish({});
}

bool hasOverlappingSpans(const Scene& scene) {
    std::vector<Rect> boxes;
    for (const Mark& mark : filterMarks(scene, Mark::Kind::Node)) {
        if (scene[mark.band.inner].size() == 2 && mark.position != Point()) {
            boxes.push_back(getMarkBox(scene, mark));
        }
    }
    std::ranges::sort(boxes, {}, [](const Rect& box) { return std::tuple(box.top, box.left, box.right); });
    // The shortest span is still a pixel wide.
    return std::ranges::adjacent_find(boxes, [](const Rect& a, const Rect& b) {
               return a.top == b.top ? a.right > b.left + 1 : a.bottom > b.top;
           }) != boxes.end();
}

std::size_t countCoveredNodes(const Scene& scene) {
    std::size_t coveredCount = 0;
    NodeId nextNode = 0;
    for (const MarkRange& range : scene.markRanges) {
        REQUIRE((range.nodes.first >= nextNode && range.nodes.last > range.nodes.first));
        coveredCount += range.nodes.size();
        nextNode = range.nodes.last;
    }
    return coveredCount;
}

} // namespace

TEST_CASE("A timeline puts spans at their times, under their parents and on their lanes") {
    const Trace trace = buildNestedSpans();
    const Scene scene = arrangeLayout("timeline", trace)->scene(defaultFrame);
    CHECK(scene.showsTime);
    const Rect outer = getMarkBox(scene, trace, "outer");
    const Rect first = getMarkBox(scene, trace, "first");
    const Rect second = getMarkBox(scene, trace, "second");
    CHECK(first.left == outer.left);
    CHECK(first.getWidth() == Approx(outer.getWidth() / 4).margin(2));
    CHECK(second.left == Approx(outer.getCenter().x).margin(2));
    CHECK(first.top >= outer.bottom);
    CHECK(second.top == first.top);

    const std::vector<Mark> lanes = filterMarks(scene, Mark::Kind::Lane);
    REQUIRE(lanes.size() == 2);
    CHECK(lanes[1].label.placement != LabelSlot::Placement::None);
    CHECK(getMarkBox(scene, trace, "remote").top == getMarkBox(scene, lanes[1]).top);
    REQUIRE(scene.arrows.size() == 1);
    CHECK(second.contains(scene[scene.arrows[0].path].front()));
    CHECK(getMarkBox(scene, trace, "remote").inflate(1).contains(scene[scene.arrows[0].path].back()));
}

TEST_CASE("A timeline's axis names its time base, and has a cursor in a replay") {
    const Trace trace = buildNestedSpans();
    const auto timeline = arrangeLayout("timeline", trace);
    CHECK_THAT(joinGuideTexts(timeline->scene(defaultFrame)), containsText("Recorded time\n+0.0 s\n+0.1 s\n"));
    CHECK_THAT(joinGuideTexts(arrangeLayout("timeline", runTransform(trace, "synchronize"))->scene(defaultFrame)),
               containsText("Logical time"));

    const Scene replay = timeline->scene({.viewport = defaultFrame.viewport, .time = 1500});
    const auto cursor = std::ranges::find(replay.guides, Guide::Kind::Cursor, &Guide::kind);
    REQUIRE(cursor != replay.guides.end());
    CHECK(replay[cursor->path].front().x == Approx(getMarkBox(replay, trace, "second").left).margin(1));
    CHECK(replay.arrows.empty());
}

TEST_CASE("A timeline of a subtree shows only that subtree") {
    const Trace trace = buildNestedSpans();
    const Scene scene = arrangeLayout("timeline", trace, {}, findNodeByLabel(trace, "second"))->scene(defaultFrame);
    CHECK(filterMarks(scene, Mark::Kind::Node).size() == 2);
    CHECK(getMarkBox(scene, trace, "second").getWidth() > 1000);
}

TEST_CASE("A timeline distinguishes backward and unreceived messages, and animates them in a replay") {
    TraceBuilder builder;
    const LaneId a = builder.addLane("a");
    const LaneId b = builder.addLane("b");
    const EventId normal = addMessage(builder, a, 0, b, 40);
    const EventId backward = addMessage(builder, a, 70, b, 60);
    const EventId unreceived = builder.addInstant(EventKind::Send, b, 90);
    const auto timeline = arrangeLayout("timeline", std::move(builder).finish({}));

    const Scene scene = timeline->scene(defaultFrame);
    REQUIRE(scene.arrows.size() == 3);
    const auto getArrowKind = [&](EventId from) { return std::ranges::find(scene.arrows, from, &Arrow::from)->kind; };
    CHECK(getArrowKind(normal) == Arrow::Kind::Message);
    CHECK(getArrowKind(backward) == Arrow::Kind::Backward);
    CHECK(getArrowKind(unreceived) == Arrow::Kind::Unreceived);
    CHECK(filterMarks(scene, Mark::Kind::Event).size() == 5);

    const Scene early = timeline->scene({.viewport = defaultFrame.viewport, .time = 9, .phase = 1});
    REQUIRE(early.arrows.size() == 1);
    CHECK(early.arrows[0].progress == Approx(0.25));
}

TEST_CASE("A timeline skips hidden events and marks the dropped ones") {
    TraceBuilder builder;
    const LaneId lane = builder.addLane("a");
    addMessage(builder, lane, 0, lane, 10);
    addMessage(builder, lane, 20, lane, 30);
    Trace trace = std::move(builder).finish({});
    const std::array<std::uint8_t, 4> flags{0, EventFlag::hidden, EventFlag::hidden | EventFlag::dropped, 0};
    trace.eventFlags.instants = Buffer<std::uint8_t>(flags);

    const Scene scene = arrangeLayout("timeline", trace)->scene(defaultFrame);
    CHECK(scene.arrows.empty());
    std::vector<std::pair<std::uint32_t, bool>> hasDot;
    for (const Mark& mark : filterMarks(scene, Mark::Kind::Event)) {
        hasDot.emplace_back(mark.event.row(), mark.radius > 0);
    }
    CHECK(hasDot == decltype(hasDot){{0, true}, {3, true}, {2, false}});
}

TEST_CASE("A timeline has a band for each run of a group's events on a lane") {
    TraceBuilder builder;
    const LaneId lane = builder.addLane("a");
    Time time = 0;
    for (const char* name : {"A", "A", "B", "A"}) {
        builder.addToGroup(builder.addInstant(EventKind::Mark, lane, time++),
                           builder.groupNamed("inner", builder.groupNamed(name)));
    }
    const Trace trace = std::move(builder).finish({});
    std::string onLane;
    std::string underAxis;
    for (const Mark& mark : filterMarks(arrangeLayout("timeline", trace)->scene(defaultFrame), Mark::Kind::Group)) {
        (mark.lane == lane ? onLane : underAxis) += trace.groups[mark.group].name;
    }
    CHECK(onLane == "ABA");
    CHECK(underAxis == "AB");
}

TEST_CASE("A timeline shades a span while it is suspended") {
    const Trace trace = loadContent("main :- wait(X), X := go.\nwait(go).");
    std::vector<double> densities;
    for (const Mark& mark : filterMarks(arrangeLayout("timeline", trace)->scene(defaultFrame), Mark::Kind::Node)) {
        if (mark.node == findNodeByLabel(trace, "wait/1")) {
            densities.push_back(mark.density);
        }
    }
    REQUIRE(densities.size() == 2);
    CHECK(densities[0] < densities[1]);
}

TEST_CASE("A lane with more overlapping spans than rows shows its load") {
    TraceBuilder builder;
    const LaneId lane = builder.addLane("pool", true);
    for (int span = 0; span < 400; ++span) {
        addSpan(builder, "job", noNode, lane, 0, span < 100 ? 20 : 10);
    }
    const Trace trace = std::move(builder).finish({});
    const Scene scene = arrangeLayout("timeline", trace)->scene(defaultFrame);
    CHECK_THAT(joinGuideTexts(scene), containsText("up to 400 at once"));
    const std::vector<Mark> layers = filterMarks(scene, Mark::Kind::Node);
    REQUIRE(layers.size() == 1);
    const auto getHeightAt = [&](double x) {
        const std::span contour = scene[layers[0].band.outer];
        const Point after = *std::ranges::find_if(contour, [&](Point point) { return point.x > x; });
        return scene[layers[0].band.inner].front().y - after.y;
    };
    CHECK(getHeightAt(300) == Approx(4 * getHeightAt(900)).margin(4));
    const auto overview = arrangeLayout("timeline", trace, {{"rows", 400}, {"mode", "overview"}});
    CHECK(filterMarks(overview->scene(defaultFrame), Mark::Kind::Node).size() > 200);
}

TEST_CASE("Zooming a timeline keeps what is under the pointer, and panning stops at its ends") {
    const Trace trace = buildRingTrace(300, 20);
    const auto timeline = arrangeLayout("timeline", trace);
    const NodeId node = 150 * 20 + 7;
    FrameParams frame = defaultFrame;
    frame.camera = timeline->fitCamera(frame, node);
    const Scene zoomedScene = timeline->scene(frame);
    const Rect before = getMarkBox(zoomedScene, zoomedScene.marks.at(zoomedScene.findMark(node)));
    CHECK(zoomedScene.marks[zoomedScene.findMark(node)].node == node);
    CHECK(before.getWidth() > 600);
    CHECK(before.getHeight() >= 10);

    const auto getBoxWithCamera = [&](const Camera& camera) {
        const Scene scene = timeline->scene({frame.viewport, camera});
        return getMarkBox(scene, scene.marks.at(scene.findMark(node)));
    };
    const Rect narrower = getBoxWithCamera(timeline->zoomCamera(frame, {before.left, before.top}, 0.5));
    CHECK(narrower.left == Approx(before.left).margin(1));
    CHECK(narrower.top == Approx(before.top).margin(1));
    CHECK(narrower.getWidth() == Approx(before.getWidth() / 2).margin(2));
    const Rect taller = getBoxWithCamera(timeline->zoomCamera(frame, {5, before.top}, 1.5));
    CHECK(taller.getWidth() == before.getWidth());
    CHECK(taller.top == Approx(before.top).margin(1));
    CHECK(taller.getHeight() > before.getHeight());
    CHECK(getBoxWithCamera(timeline->panCamera(frame, {500, 300}, {510, 340})).top ==
          Approx(before.top + 40).margin(1));
    CHECK(timeline->panCamera(defaultFrame, {0, 0}, {-500, -500}).x == 0);
}

TEST_CASE("A timeline's scene size is bounded by the viewport size") {
    for (const Trace& trace : {buildRingTrace(10'000, 5), buildRingTrace(2, 25'000), buildRingTrace(200, 250)}) {
        const auto timeline = arrangeLayout("timeline", trace);
        FrameParams frame = defaultFrame;
        frame.messageFilter = MessageFilter::All;
        CHECK(countCoveredNodes(timeline->scene(frame)) == trace.tree.size());
        CHECK_THAT(joinGuideTexts(timeline->scene(frame)), containsText("1 in "));
        for (int step = 0; step < 8; ++step) {
            const Scene scene = timeline->scene(frame);
            CHECK(scene.marks.size() < 7000);
            CHECK(scene.arrows.size() < 700);
            CHECK(isNearViewport(scene, frame.viewport));
            frame.camera = timeline->zoomCamera(frame, {700, 400}, 3);
        }
    }
}

TEST_CASE("On random runs no spans of a timeline overlap, and the unzoomed scene covers every node") {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        const Trace trace = generateRandomTrace(seed, 20 + (seed * 40));
        const auto timeline = arrangeLayout("timeline", trace);
        CHECK(countCoveredNodes(timeline->scene(defaultFrame)) == trace.tree.size());
        std::mt19937 random(seed);
        FrameParams frame = defaultFrame;
        for (int step = 0; step < 4; ++step) {
            const Scene scene = timeline->scene(frame);
            CHECK(!hasOverlappingSpans(scene));
            CHECK(isNearViewport(scene, frame.viewport));
            const Point pointer{static_cast<double>(random() % 1200), static_cast<double>(random() % 700)};
            frame.camera = timeline->zoomCamera(frame, pointer, 4);
        }
    }
}

TEST_CASE("A timeline handles extreme times and sizes, and rejects a trace without times") {
    TraceBuilder builder;
    const LaneId lane = builder.addLane("a");
    addMessage(builder, lane, -(never / 2), lane, never / 2);
    const auto timeline = arrangeLayout("timeline", std::move(builder).finish({}));
    CHECK(timeline->scene(defaultFrame).arrows.size() == 1);
    CHECK(isNearViewport(timeline->scene({defaultFrame.viewport, {0.5, 0, 1e30}}), defaultFrame.viewport));
    CHECK(timeline->scene({.viewport = {0, 0, 2, 0}}).marks.empty());
    CHECK_THROWS_WITH(arrangeLayout("timeline", buildFan(3)), containsText("no times"));
}

} // namespace orrery::test

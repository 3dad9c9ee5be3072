#include "timeline_driver.hpp"

#include <random>

namespace orrery::test {
namespace {

const Value::Map expandAllSettings{{"collapse", "none"}};

ScrollRange getScrollRange(const TimelineDriver& driver) {
    return driver.timeline->getScrollRange(driver.frame).value_or(ScrollRange());
}

} // namespace

TEST_CASE("Timeline rows are readable and scroll, and zooming time does not move them") {
    TimelineDriver driver(buildProcessTrace(20, 3), expandAllSettings);
    const Rect before = driver.getSpanBox("p2 / io 1");
    CHECK(before.getHeight() >= 15);
    CHECK(getScrollRange(driver).contentHeight > 20 * 6 * 15);
    CHECK_THAT(joinGuideTexts(driver.getScene()), containsText("rows below") && !containsText("above"));

    driver.frame.camera = driver.timeline->zoomCamera(driver.frame, {600, 500}, 20);
    CHECK(driver.getSpanBox("p2 / io 1").top == before.top);
    CHECK(driver.getSpanBox("p2 / io 1").bottom == before.bottom);
    const Scene zoomedScene = driver.getScene();
    const Mark& mark = zoomedScene.marks.at(zoomedScene.findMark(findNodeByLabel(driver.trace, "p2 / io 1")));
    CHECK(driver.frame.viewport.contains(mark.label.position));

    driver.scrollBy(100);
    CHECK(getScrollRange(driver).offset == Approx(100));
    CHECK(driver.getSpanBox("p2 / io 1").top == before.top - 100);
    driver.scrollBy(1e6);
    CHECK(driver.showsSpan("p19 / main 2"));
    CHECK_THAT(joinGuideTexts(driver.getScene()), containsText("rows above") && !containsText("below"));
    CHECK(!driver.timeline->getScrollRange({.viewport = {0, 0, 200, 130}}));
}

TEST_CASE("A click on a process header collapses it to a summary that covers its nodes") {
    TimelineDriver driver(buildProcessTrace(2, 2));
    CHECK(!driver.timeline->getScrollRange(driver.frame));
    CHECK_THAT(joinGuideTexts(driver.getScene()), containsText("p0 (70)\n") && containsText("\nmain\n"));
    const Rect span = driver.getSpanBox("p0 / io 0");
    const Point header = driver.getCaptionPosition("p0 (70)");
    driver.runClickAction(header);
    CHECK(!driver.showsSpan("p0 / io 0"));
    CHECK(driver.getSpanBox("p1 / io 0").getWidth() == span.getWidth());

    const Scene scene = driver.getScene();
    const Mark& summary = scene.marks.at(scene.findMark(findNodeByLabel(driver.trace, "p0 / main 1")));
    CHECK(summary.kind == Mark::Kind::Counter);
    const Point peak = std::ranges::min(scene[summary.band.outer], {}, &Point::y);
    CHECK(peak.x == Approx(span.left).margin(2));
    CHECK(driver.timeline->describePoint(driver.frame, header).at(2) == "contains 2 lanes");

    driver.runClickAction(header);
    CHECK(driver.getSpanBox("p0 / io 0") == span);
    driver.runAction("collapse-all");
    CHECK(filterMarks(driver.getScene(), Mark::Kind::Node).empty());
}

TEST_CASE("A large trace opens with its busiest lane first and expanded, and deep rows thin") {
    TimelineDriver driver(buildProcessTrace(12, 30, 9));
    CHECK(driver.getSpanBox("p9 / main 0").top < driver.getCaptionPosition("p0 (70)").y);
    CHECK(!driver.showsSpan("p9 / io 0"));
    CHECK(!driver.showsSpan("p0 / main 0"));
    CHECK(driver.getSpanBox("p9 / main 9").getHeight() >= 15);
    CHECK(driver.getSpanBox("p9 / main 10").getHeight() < 5);
    driver.runClickAction(driver.getCaptionPosition("+ 20 deeper rows"));
    CHECK(driver.getSpanBox("p9 / main 29").getHeight() >= 15);
}

TEST_CASE("The overview is the default for many flat lanes, and fits all of them") {
    TimelineDriver driver(buildRingTrace(256, 2));
    CHECK(filterMarks(driver.getScene(), Mark::Kind::Lane).size() == 256);
    CHECK(!driver.timeline->getScrollRange(driver.frame));
    driver.runAction("show-rows");
    CHECK(getScrollRange(driver).contentHeight > 256 * 15);
}

TEST_CASE("The scroll position survives collapsing, hiding and pinning") {
    TimelineDriver driver(buildProcessTrace(20, 3), expandAllSettings);
    driver.scrollBy(1000);
    const Camera camera = driver.frame.camera;
    const double top = driver.getSpanBox("p8 / io 0").top;
    for (const char* parameter : {"collapsed", "hidden"}) {
        TimelineDriver changed(driver.trace, {{"collapse", "none"}, {parameter, Value::List{"p0", "p3 / io"}}});
        changed.frame.camera = camera;
        CHECK(changed.getSpanBox("p8 / io 0").top == top);
    }
    driver.runAction("pin-lane", driver.getSpanBox("p9 / io 0").getCenter());
    const Rect pinned = driver.getSpanBox("p9 / io 0");
    const double pinnedHeight = driver.getSpanBox("p8 / io 0").top - top;
    CHECK(pinnedHeight == Approx(3 * (pinned.getHeight() + 1)).margin(8));
    driver.scrollBy(1e6);
    CHECK(driver.getSpanBox("p9 / io 0") == pinned);
    driver.runAction("unpin-lane", pinned.getCenter());
    CHECK(!driver.showsSpan("p9 / io 0"));
}

TEST_CASE("Lanes move among their siblings, and can be hidden and filtered") {
    TimelineDriver driver(buildProcessTrace(3, 1));
    const double firstY = driver.getCaptionPosition("p0 (70)").y;
    driver.runAction("move-lane-up", driver.getCaptionPosition("p2 (72)"));
    CHECK(driver.getCaptionPosition("p0 (70)").y == firstY);
    CHECK(driver.getCaptionPosition("p2 (72)").y < driver.getCaptionPosition("p1 (71)").y);
    driver.runAction("move-lane-down", driver.getCaptionPosition("p0 (70)"));
    CHECK(driver.getCaptionPosition("p2 (72)").y == firstY);
    CHECK(driver.getCaptionPosition("p0 (70)").y < driver.getCaptionPosition("p1 (71)").y);

    driver.runAction("hide-lane", driver.getCaptionPosition("p1 (71)"));
    CHECK_THAT(joinGuideTexts(driver.getScene()), containsText("2 lanes not shown"));
    driver.runAction("show-all-lanes");
    CHECK(driver.showsSpan("p1 / io 0"));

    const TimelineDriver filtered(driver.trace, {{"filter", "MAIN|^p2$"}});
    CHECK(filterMarks(filtered.getScene(), Mark::Kind::Node).size() == 4);
    CHECK(filtered.showsSpan("p2 / io 0"));
    CHECK_THAT(joinGuideTexts(TimelineDriver(driver.trace, {{"filter", "x"}}).getScene()),
               containsText("6 lanes not shown"));
    CHECK_THROWS_WITH(arrangeLayout("timeline", driver.trace, {{"filter", "("}}), containsText("layout.filter"));
}

TEST_CASE("Revealing a node undoes what hides it, and fitCamera scrolls to it") {
    const Value::Map settings = GENERATE(Value::Map{}, Value::Map{{"collapse", "all"}}, Value::Map{{"filter", "p9"}},
                                         Value::Map{{"hidden", Value::List{"p39"}}});
    TimelineDriver driver(buildProcessTrace(40, 30, 9), settings);
    driver.frame.selectedNode = findNodeByLabel(driver.trace, "p39 / io 28");
    driver.runClickAction({});
    driver.frame.camera = driver.timeline->fitCamera(driver.frame, driver.frame.selectedNode);
    CHECK(driver.getSpanBox("p39 / io 28").getHeight() >= 15);
    CHECK(std::ranges::none_of(driver.timeline->listActions(driver.frame, {}), &LayoutAction::isClickAction));
}

TEST_CASE("Random actions and camera moves keep a timeline's scene near the viewport") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    TimelineDriver driver(buildProcessTrace(6, 16, 2));
    for (int step = 0; step < 60; ++step) {
        const Point point{static_cast<double>(random() % 1200), static_cast<double>(random() % 760)};
        const std::optional<Point> target = step % 8 == 0 ? std::nullopt : std::optional(point);
        if (const std::vector<LayoutAction> actions = driver.timeline->listActions(driver.frame, target);
            !actions.empty()) {
            driver.runAction(actions[random() % actions.size()].id, target);
        }
        driver.frame.camera = driver.timeline->zoomCamera(driver.frame, point, random() % 2 == 0 ? 2 : 0.5);
        driver.scrollBy(static_cast<double>(random() % 400) - 200);
        const std::optional<Scope> scope = driver.timeline->selectScope(driver.frame, {600, 300}, point);
        driver.frame.selectedScope = std::make_shared<const Scope>(scope.value_or(Scope{0, 0}));
        REQUIRE(driver.frame.selectedScope->from < driver.frame.selectedScope->to);
        REQUIRE(isNearViewport(driver.getScene(), driver.frame.viewport));
    }
}

TEST_CASE("A dense timeline draws only the selection's messages by default") {
    TraceBuilder builder;
    const std::array lanes{builder.addLane("a"), builder.addLane("b")};
    for (Time start = 0; start < 30'000; start += 10) {
        const std::string suffix = std::to_string(start);
        const NodeId sender = addSpan(builder, "send " + suffix, noNode, lanes[0], start, start + 4);
        const NodeId receiver = addSpan(builder, "receive " + suffix, noNode, lanes[1], start + 5, start + 9);
        builder.addMessage(builder.addInstant(EventKind::Send, lanes[0], start + 1, sender),
                           builder.addInstant(EventKind::Receive, lanes[1], start + 6, receiver));
    }
    TimelineDriver driver(std::move(builder).finish({}));
    CHECK(driver.getScene().arrows.empty());
    driver.frame.selectedNode = findNodeByLabel(driver.trace, GENERATE("send 500", "receive 500"));
    const std::vector<Arrow> arrows = driver.getScene().arrows;
    REQUIRE(arrows.size() == 1);
    CHECK(driver.trace.at[arrows[0].from] == 501);
    driver.frame.messageFilter = MessageFilter::BetweenLanes;
    CHECK(driver.getScene().arrows.size() > 100);
    driver.frame.messageFilter = MessageFilter::None;
    CHECK(driver.getScene().arrows.empty());
}

TEST_CASE("A strip shows the off-CPU fraction of a span") {
    TraceBuilder builder;
    builder.setCpuTime(addSpan(builder, "task", noNode, builder.addLane("a"), 0, 1000), 250);
    const Scene scene = TimelineDriver(std::move(builder).finish({})).getScene();
    const std::vector<Mark> marks = filterMarks(scene, Mark::Kind::Node);
    REQUIRE(marks.size() == 2);
    CHECK(getMarkBox(scene, marks[1]).getWidth() == Approx(0.75 * getMarkBox(scene, marks[0]).getWidth()).margin(1));
}

} // namespace orrery::test

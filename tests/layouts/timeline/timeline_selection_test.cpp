#include "timeline_driver.hpp"

#include <orrery/input/time_parser.hpp>

namespace orrery::test {
namespace {

Scope dragScope(const TimelineDriver& driver, Point from, Point to) {
    const std::optional<Scope> scope = driver.timeline->selectScope(driver.frame, from, to);
    REQUIRE(scope);
    return scope.value_or(Scope());
}

std::string joinLaneNames(const Trace& trace, const Scope& scope) {
    std::string names;
    for (LaneId lane = 0; lane < scope.lanes.size(); ++lane) {
        names += scope.lanes[lane] ? trace.lanes[lane].name + ';' : "";
    }
    return names;
}

} // namespace

TEST_CASE("A drag on the ruler selects a range on all lanes, and snaps to nearby span edges") {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    const LaneId lane = builder.addLane("a");
    addSpan(builder, "inner", addSpan(builder, "outer", noNode, lane, 50'000, 150'000), lane, 70'123, 90'456);
    TimelineDriver driver(std::move(builder).finish({}));
    const Rect inner = driver.getSpanBox("inner");
    const double rulerY = driver.frame.viewport.top + 20;
    CHECK(driver.timeline->isOnRuler(driver.frame, {inner.left, rulerY}));
    CHECK(!driver.timeline->isOnRuler(driver.frame, inner.getCenter()));

    const Scope scope = dragScope(driver, {inner.right + 3, rulerY}, {inner.left - 3, inner.top});
    CHECK(scope.from == 70'123);
    CHECK(scope.to == 90'456);
    CHECK(scope.lanes.empty());
    const Scope unsnapped = dragScope(driver, {inner.getCenter().x, rulerY}, {5000, rulerY});
    CHECK(unsnapped.from == Approx(80'290).margin(150));
    CHECK(unsnapped.to == 150'001);

    driver.frame.selectedScope = std::make_shared<const Scope>(scope);
    const Scene scene = driver.getScene();
    const auto guide = std::ranges::find(scene.guides, Guide::Kind::Selection, &Guide::kind);
    REQUIRE(guide != scene.guides.end());
    CHECK(guide->text == "20.33 s");
    CHECK(scene[guide->path].front().x == inner.left);

    driver.frame.camera = driver.timeline->fitCameraToScope(driver.frame, scope);
    CHECK(driver.getSpanBox("inner").getWidth() > 1000);
    CHECK(driver.getSpanBox("inner").left > driver.getSpanBox("outer").left);
}

TEST_CASE("A drag across lanes selects them, and a collapsed header selects its lanes") {
    const TimelineDriver driver(buildProcessTrace(3, 2), {{"collapsed", Value::List{"p1"}}});
    const Point start = driver.getSpanBox("p0 / main 1").getCenter();
    CHECK(joinLaneNames(driver.trace, dragScope(driver, start, start + Point{50, 0})) == "p0 / main;");
    CHECK(joinLaneNames(driver.trace, dragScope(driver, start, {300, driver.getSpanBox("p2 / io 0").top + 2})) ==
          "p0 / main;p1;p1 / io;p1 / main;p2;p2 / io;");
}

TEST_CASE("A timeline in logical time selects no range") {
    const TimelineDriver driver(runTransform(buildRingTrace(2, 2), "synchronize"));
    CHECK(!driver.timeline->isOnRuler(driver.frame, {600, 70}));
    CHECK(!driver.timeline->selectScope(driver.frame, {300, 70}, {600, 70}));
}

TEST_CASE("The ticks of a zoomed timeline parse as the times at their positions") {
    TraceBuilder builder;
    builder.setTimeUnit("ns");
    const LaneId lane = builder.addLane("a");
    constexpr Time start = 732'000'000'000;
    constexpr Time innerStart = start + 41'412'345'000;
    addSpan(builder, "inner", addSpan(builder, "outer", noNode, lane, start, start + 60'000'000'000), lane, innerStart,
            innerStart + 1000);
    TimelineDriver driver(std::move(builder).finish({}));
    driver.frame.camera = driver.timeline->fitCamera(driver.frame, findNodeByLabel(driver.trace, "inner"));
    const Rect inner = driver.getSpanBox("inner");
    const Scene scene = driver.getScene();
    int tickCount = 0;
    for (const Guide& guide : scene.guides) {
        if (guide.text.starts_with('+')) {
            const double fraction =
                static_cast<double>(parseTimeArgument(guide.text, driver.trace) - innerStart) / 1000;
            CHECK(scene[guide.path].front().x == Approx(inner.left + (fraction * inner.getWidth())).margin(2));
            ++tickCount;
        }
    }
    CHECK(tickCount >= 4);
}

} // namespace orrery::test

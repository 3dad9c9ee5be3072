#include "timeline_driver.hpp"

namespace orrery::test {
namespace {

double getContourY(const Scene& scene, Path contour, double x) {
    const auto next = std::ranges::find_if(scene[contour], [&](Point point) { return point.x > x; });
    REQUIRE(next != scene[contour].end());
    return next->y;
}

} // namespace

TEST_CASE("A trace with only a counter is a step track with its name, range and value") {
    TraceBuilder builder;
    const CounterId counter = builder.getOrAddCounter("balance", noLane, "coins");
    for (const auto& [time, value] : {std::pair(0, 30), std::pair(100, -10), std::pair(200, 10), std::pair(300, 10)}) {
        builder.addCounterSample(counter, time, value);
    }
    const TimelineDriver driver(std::move(builder).finish({}));
    const Scene scene = driver.getScene();
    CHECK_THAT(joinGuideTexts(scene), containsText("balance\n-10 coins to 30 coins\n"));
    const Band area = filterMarks(scene, Mark::Kind::Counter).at(0).band;
    const double zeroY = getContourY(scene, area.inner, 300);
    const double pixelsPerCoin = (zeroY - getContourY(scene, area.outer, 300)) / 30;
    CHECK(pixelsPerCoin > 1);
    CHECK(getContourY(scene, area.outer, 600) == zeroY);
    CHECK(getContourY(scene, area.inner, 600) == Approx(zeroY + (10 * pixelsPerCoin)).margin(1));
    CHECK(getContourY(scene, area.outer, 1000) == Approx(zeroY - (10 * pixelsPerCoin)).margin(1));
    CHECK(driver.timeline->describePoint(driver.frame, {600, zeroY}) ==
          std::vector<std::string>{"balance", "-10 coins", "4 samples: -10 coins to 30 coins"});
}

TEST_CASE("A counter's scene is bounded by the pixel count, and keeps a single spike") {
    TraceBuilder builder;
    const CounterId counter = builder.getOrAddCounter("load", builder.addContainerLane("process"));
    for (Time time = 0; time < 200'000; ++time) {
        builder.addCounterSample(counter, time, time == 123'457 ? 1000 : static_cast<double>(time % 100));
    }
    const Scene scene = TimelineDriver(std::move(builder).finish({})).getScene();
    CHECK(scene.points.size() < 10'000);
    const Band area = filterMarks(scene, Mark::Kind::Counter).at(0).band;
    const Point peak = std::ranges::min(scene[area.outer], {}, &Point::y);
    const Point first = scene[area.inner].front();
    CHECK(first.y - peak.y > 25);
    CHECK((peak.x - first.x) / (scene[area.inner].back().x - first.x) == Approx(0.617).margin(0.01));
}

TEST_CASE("A counter with extreme or constant values has a finite scene") {
    TraceBuilder builder;
    const CounterId counter = builder.getOrAddCounter("value", noLane);
    const double value = GENERATE(0.0, 5e-324, 1.7e308);
    builder.addCounterSample(counter, 0, value);
    builder.addCounterSample(counter, GENERATE(Time{0}, Time{10}), -value);
    const Scene scene = TimelineDriver(std::move(builder).finish({})).getScene();
    CHECK(!filterMarks(scene, Mark::Kind::Counter).empty());
    CHECK(isNearViewport(scene, defaultFrame.viewport));
}

} // namespace orrery::test

#include "session_fixture.hpp"

namespace orrery::test {
namespace {

/// One thread: `outer` from 0 to 1000, with `early` from 0 to 600 and `target` from 600 to 780.
constexpr const char* threeSlices = R"([{"ph":"X","name":"outer","pid":1,"tid":1,"ts":0,"dur":1000},
{"ph":"X","name":"early","pid":1,"tid":1,"ts":0,"dur":600},
{"ph":"X","name":"target","pid":1,"tid":1,"ts":600,"dur":180}])";

void fitLastNode(SessionFixture& fixture) {
    fixture.session.getSelectionModel().select({.node = fixture.session.getTrace()->tree.size() - 1});
    fixture.runCommand("view.zoom-to-selection");
}

/// Returns the left and right edges of the visible region, as fractions of the width of `node` in the overview.
std::pair<double, double> getVisibleFractions(SessionFixture& fixture, NodeId node) {
    Viewport& viewport = fixture.session.getViewport();
    const Scene& overview = viewport.getOverview().scene;
    const auto [left, right] =
        std::ranges::minmax(overview[overview.marks.at(overview.findMark(node)).band.outer], {}, &Point::x);
    const Rect region = viewport.computeOverviewRegion().value_or(Rect());
    return {(region.left - left.x) / (right.x - left.x), (region.right - left.x) / (right.x - left.x)};
}

} // namespace

TEST_CASE("The minimap frames the visible time range, and a click in it centers that time") {
    SessionFixture fixture;
    fixture.openContent("trace.json", threeSlices);
    fitLastNode(fixture);
    const NodeId outer = fixture.session.getTrace()->tree.parent(fixture.session.getSelectionModel().getSelectedNode());
    // The slice fills 90% of the plot, so 590 to 790 are visible.
    const auto [left, right] = getVisibleFractions(fixture, outer);
    CHECK(left == Approx(0.59).margin(0.015));
    CHECK(right == Approx(0.79).margin(0.015));

    const Rect region = fixture.session.getViewport().computeOverviewRegion().value_or(Rect());
    fixture.session.getNavigator().panToOverviewPoint(0, region.getCenter() - Point{2 * region.getWidth(), 0});
    fixture.waitUntilIdle();
    CHECK(getVisibleFractions(fixture, outer).first == Approx(0.19).margin(0.05));
}

TEST_CASE("The minimap frames the visible range of an icicle") {
    SessionFixture fixture;
    fixture.openContent("p.folded", "a 60\nb;x 16\nc 24\n");
    fixture.session.getSelectionModel().select({.node = 2});
    REQUIRE(fixture.getSelectedLabel() == "b");
    fixture.runCommand("view.zoom-to-selection");
    // The subtree, from 60% to 76%, fills 80% of the plot.
    const auto [left, right] = getVisibleFractions(fixture, 0);
    CHECK(left == Approx(0.58).margin(0.015));
    CHECK(right == Approx(0.78).margin(0.015));
}

TEST_CASE("The minimap of a scrolling flame graph shows all levels, and frames the visible ones") {
    std::string stack = "f0";
    for (int level = 1; level < 100; ++level) {
        stack += ";f" + std::to_string(level);
    }
    SessionFixture fixture;
    fixture.openContent("p.folded", stack + " 1\n", {.layout = {"icicle", {{"flip", false}}}});
    Viewport& viewport = fixture.session.getViewport();
    viewport.pan({0, 800}, {0, 0});
    // 50 of 100 rows are scrolled off, and the overview draws them between margins of 12 pixels.
    const double contentHeight = overviewSize.height - 24;
    const Rect region = viewport.computeOverviewRegion().value_or(Rect());
    CHECK(region.top == Approx(12 + (contentHeight / 2)).margin(2));
    CHECK(region.getHeight() == Approx(contentHeight * viewport.getPlotArea().getHeight() / 1600).margin(2));
}

} // namespace orrery::test

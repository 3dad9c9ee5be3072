#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"

#include <orrery/base/progress.hpp>

#include <cmath>

namespace orrery::test {

TEST_CASE("a tooltip gives timings first, with CPU time and enough digits") {
    Trace trace = loadContent(R"([{"ph":"X","name":"outer","pid":1,"tid":1,"ts":0,"dur":50000000},
{"ph":"X","name":"brief","pid":1,"tid":1,"ts":41412700,"dur":400}])");
    const NodeId brief = findNodeByLabel(trace, "brief");
    Buffer<double> cpuTimes(trace.tree.size(), std::nan(""));
    cpuTimes[brief] = trace.nodes.value[brief] / 4;
    trace.nodes.cpuTime = std::move(cpuTimes);
    const FrameComposer composer(getRegistry(), trace, {.layout = {"polar"}}, {});
    const RenderState state{.size = {800, 600}};
    const DrawList drawList = composer.composeFrame(state);
    const Point position = drawList.scene.marks.at(drawList.scene.findMark(brief)).position;
    const std::vector<std::string> lines = composer.describePoint(state, drawList, position);
    REQUIRE(lines.size() == 5);
    CHECK(lines[0] == "brief");
    CHECK(lines[1].starts_with("400 µs ("));
    CHECK(lines[2] == "wall 400 µs  ·  CPU 100 µs (25%)");
    CHECK(lines[3] == "from 41.41270 s to 41.41310 s");
    CHECK(composer.describePoint(state, drawList, {3, 300}).empty());
}

} // namespace orrery::test

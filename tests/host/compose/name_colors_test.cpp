#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"
#include "compose/name_colors.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::test {
namespace {

/// Returns the largest difference in any channel.
int measureColorDistance(Color a, Color b) {
    return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
}

DrawList composeIcicle(const Trace& trace) {
    return FrameComposer(getRegistry(), trace, {.layout = {"icicle"}}, {}).composeFrame({.size = {800, 600}});
}

Color getLabelColor(const Trace& trace, const std::string& label) {
    const DrawList drawList = composeIcicle(trace);
    return drawList.markStyles.at(drawList.scene.findMark(findNodeByLabel(trace, label))).color;
}

} // namespace

TEST_CASE("a label has one color in every file and after a transform, even where it is rare") {
    std::string crowdedStacks = "main;parse 50\n";
    for (int index = 0; index < 30; ++index) {
        crowdedStacks += "main;work" + std::to_string(index) + " 100\n";
    }
    const Trace crowded = loadContent(crowdedStacks, "folded");
    const Trace small = loadContent("main;parse 90\nmain;print 10\n", "folded");
    CHECK(getLabelColor(crowded, "parse") == getLabelColor(small, "parse"));
    CHECK(getLabelColor(runTransform(small, "invert"), "parse") == getLabelColor(small, "parse"));

    CHECK(composeIcicle(small).legend.title == "label");
    const Legend legend = composeIcicle(crowded).legend;
    CHECK(legend.title == "label (top 8)");
    REQUIRE(legend.entries.size() == 8);
    for (const Legend::Entry& entry : legend.entries) {
        CHECK(entry.color == getLabelColor(crowded, entry.text));
    }
}

TEST_CASE("similar names rarely have similar colors, and none is gray") {
    int similarCount = 0;
    for (int index = 0; index < 5000; ++index) {
        const Color color = getNameColor("task " + std::to_string(index));
        similarCount += measureColorDistance(color, getNameColor("task " + std::to_string(index + 1))) < 12 ? 1 : 0;
        REQUIRE(measureColorDistance(color, {color.green, color.blue, color.red}) > 25);
    }
    // Under 1% of the pairs.
    CHECK(similarCount < 50);
}

} // namespace orrery::test

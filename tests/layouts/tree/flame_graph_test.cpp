#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"
#include "paint/labels.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>
#include <random>

namespace orrery::test {
namespace {

constexpr Size flameImageSize{800, 600};

FrameComposer makeFlameComposer(const Trace& trace, Value::Map settings = {}) {
    return {getRegistry(), trace, {.layout = {"icicle", std::move(settings)}}, {}};
}

/// Returns main (level 0) with the leaf `shallow` of 75 samples, and a chain of 25 samples down to level 68.
Trace loadDeepProfile() {
    std::string stack = "main";
    for (int level = 1; level <= 68; ++level) {
        stack += ";f" + std::to_string(level);
    }
    return loadContent(stack + " 25\nmain;shallow 75\n", "folded");
}

std::string getNoticeText(const Scene& scene) {
    std::string text;
    for (const Guide& guide : scene.guides) {
        text += guide.kind == Guide::Kind::Notice ? guide.text : "";
    }
    return text;
}

const Mark& getCoveringMark(const Scene& scene, NodeId node) {
    return scene.marks.at(scene.findMark(node));
}

} // namespace

TEST_CASE("a deep flame graph labels the rows nearest the root, and says what is beyond them") {
    const Trace trace = loadDeepProfile();
    const FrameComposer composer = makeFlameComposer(trace, {{"flip", GENERATE(false, true)}});
    const DrawList drawList = composer.composeFrame({.size = flameImageSize});
    // Each level has one node, except that level 1 has two.
    const auto nodeCount = std::ranges::count(drawList.scene.marks, Mark::Kind::Node, &Mark::kind);
    CHECK(nodeCount > 25);
    CHECK(std::ssize(placeLabels(drawList)) == nodeCount + 1);
    CHECK(getNoticeText(drawList.scene) ==
          std::to_string(69 - (nodeCount - 1)) + " deeper levels, 25% of the total, are not shown");
}

TEST_CASE("a flame graph that fits, or is told to, neither scrolls nor has a notice") {
    const auto checkFits = [](const FrameComposer& composer, Size size) {
        CHECK_FALSE(composer.getArrangement().getScrollRange(composer.getFrameParams({.size = size})).has_value());
        const DrawList drawList = composer.composeFrame({.size = size});
        CHECK(getNoticeText(drawList.scene).empty());
        CHECK(std::ranges::count(drawList.scene.marks, Mark::Kind::Fold, &Mark::kind) == 0);
    };
    checkFits(makeFlameComposer(loadDeepProfile()), {800, 1400});
    checkFits(makeFlameComposer(loadDeepProfile(), {{"fit-levels", true}}), flameImageSize);
    // The size of the minimap.
    checkFits(makeFlameComposer(buildChain(15)), {170, 130});
}

TEST_CASE("a flame graph scrolls from its root to its last level, and zooming keeps its rows") {
    const bool isFlipped = GENERATE(false, true);
    const Trace trace = loadDeepProfile();
    const FrameComposer composer = makeFlameComposer(trace, {{"flip", isFlipped}});
    const Arrangement& arrangement = composer.getArrangement();
    RenderState state{.size = flameImageSize};
    const auto getRange = [&] {
        return arrangement.getScrollRange(composer.getFrameParams(state)).value_or(ScrollRange());
    };
    CHECK(getRange().contentHeight == Approx(69 * 16));
    const double maxOffset = getRange().contentHeight - getRange().pageHeight;
    CHECK(getRange().offset == Approx(isFlipped ? maxOffset : 0));

    state.camera = arrangement.panCamera(composer.getFrameParams(state), {0, 0}, {0, isFlipped ? 1e6 : -1e6});
    state.camera = arrangement.zoomCamera(composer.getFrameParams(state), {100, 300}, 3);
    CHECK(getRange().contentHeight == Approx(69 * 16));
    CHECK(getRange().offset == Approx(isFlipped ? 0 : maxOffset).margin(1e-6));
    const DrawList drawList = composer.composeFrame(state);
    const Mark& deepest = getCoveringMark(drawList.scene, findNodeByLabel(trace, "f68"));
    CHECK(deepest.kind == Mark::Kind::Node);
    CHECK(drawList.plotArea.contains(deepest.label.position));
    CHECK(getNoticeText(drawList.scene).empty());
}

TEST_CASE("in a flame graph every node has a visible mark, and fitting gives it its own") {
    const auto seed = GENERATE(range(0U, 8U));
    const Trace trace = generateRandomTrace(seed, 3000);
    const FrameComposer composer = makeFlameComposer(trace, {{"flip", seed % 2 == 0}, {"weight", "leaves"}});
    std::mt19937 random(seed);
    RenderState state{.size = {800, 300 + static_cast<int>(random() % 200)}};
    const DrawList overview = composer.composeFrame(state);
    for (int attempt = 0; attempt < 20; ++attempt) {
        const auto node = static_cast<NodeId>(random() % trace.tree.size());
        CAPTURE(seed, node);
        CHECK(overview.plotArea.contains(getCoveringMark(overview.scene, node).position));
        state.camera = composer.getArrangement().fitCamera(composer.getFrameParams(state), node);
        const Mark fitted = getCoveringMark(composer.composeFrame(state).scene, node);
        CHECK(fitted.counts.nodeCount == 1);
        CHECK(overview.plotArea.contains(fitted.position));
    }
}

} // namespace orrery::test

#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/model/tree_index.hpp>
#include <orrery/walk/sectors.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace orrery::test {
namespace {

constexpr Size screenSize{1920, 1080};

auto generateTreeLayouts() {
    return Catch::Generators::values<std::string>({"polar", "christmas-tree", "sunburst", "icicle", "hyperbolic"});
}

FrameComposer makeComposer(const Trace& trace, const std::string& layout, Value::Map settings = {}, NodeId root = 0) {
    return {getRegistry(), trace, {.layout = {layout, std::move(settings)}}, {}, root};
}

std::uint64_t sumMarkCounts(const DrawList& drawList, std::uint32_t MarkCounts::* field) {
    std::uint64_t sum = 0;
    for (const Mark& mark : drawList.scene.marks) {
        sum += mark.counts.*field;
    }
    return sum;
}

const Mark& getMark(const DrawList& drawList, NodeId node) {
    return drawList.scene.marks.at(drawList.scene.findMark(node));
}

} // namespace

TEST_CASE("children share their parent's sector by the paper's weights") {
    // n0(n1(n2 n3) n4): the leaves weigh 1 and n1 weighs 2 + 1 + 1, so n1 gets four fifths.
    const Trace trace = buildTree({noNode, 0, 1, 1, 0});
    const SectorTable paper(trace, 0, Weight::Paper);
    CHECK(paper[1].to == Approx(0.8));
    CHECK(paper[2].to == Approx(0.4));
    CHECK(paper[4].from == Approx(0.8));
    CHECK(paper[4].to == 1);
    CHECK(SectorTable(trace, 0, Weight::Leaves)[1].to == Approx(2.0 / 3));
    // By value each node weighs 1, and the fifth for the root's self value stays empty.
    CHECK(SectorTable(trace, 0, Weight::Value)[1].to == Approx(0.6));
    CHECK(SectorTable(trace, 0, Weight::Value)[4].to == Approx(0.8));
    CHECK_THROWS_WITH(SectorTable(trace, 0, Weight::Duration), containsText("no times"));
}

TEST_CASE("sectors nest and siblings are disjoint for every weight") {
    const Trace trace = generateRandomTrace(GENERATE(range(0U, 5U)), 2000);
    const SectorTable sectors(trace, 0, GENERATE(Weight::Paper, Weight::Leaves, Weight::Value, Weight::Duration));
    bool isValid = true;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        double previousEnd = sectors[node].from;
        for (const NodeId child : trace.tree.getChildren(node)) {
            isValid = isValid && previousEnd <= sectors[child].from && sectors[child].getWidth() >= 0;
            previousEnd = sectors[child].to;
        }
        isValid = isValid && previousEnd <= sectors[node].to;
    }
    CHECK(isValid);
}

TEST_CASE("polar puts each level on a ring around the root") {
    const DrawList drawList = makeComposer(buildTree({noNode, 0, 1, 1, 0}), "polar").composeFrame({.size = screenSize});
    const auto getOffset = [&](NodeId node) {
        return getMark(drawList, node).position - getMark(drawList, 0).position;
    };
    CHECK(getLength(getOffset(1)) == Approx(getLength(getOffset(4))));
    CHECK(getLength(getOffset(2)) == Approx(getLength(getOffset(3))));
    CHECK(getLength(getOffset(2)) > getLength(getOffset(1)));
    // The center of the last fifth is 36 degrees short of a full turn from the top.
    CHECK(std::atan2(getOffset(4).x, -getOffset(4).y) == Approx(-0.6283185));
}

TEST_CASE("christmas-tree puts the same sectors on rows") {
    const DrawList drawList =
        makeComposer(buildTree({noNode, 0, 1, 1, 0}), "christmas-tree").composeFrame({.size = screenSize});
    const auto getPosition = [&](NodeId node) { return getMark(drawList, node).position; };
    CHECK(getPosition(0).y < getPosition(1).y);
    CHECK(getPosition(1).y == getPosition(4).y);
    // The sector centers are 0.5, 0.4 and 0.9.
    CHECK(getPosition(4).x - getPosition(0).x == Approx(4 * (getPosition(0).x - getPosition(1).x)));
}

TEST_CASE("the marks of a whole tree cover every node once, and their count is bounded") {
    const auto seed = GENERATE(range(0U, 15U));
    const Trace trace = generateRandomTrace(seed, seed < 5 ? 60'000 : 1 + (seed - 5) * (seed - 5) * 100);
    std::mt19937 random(seed);
    for (const char* layout : {"polar", "christmas-tree", "sunburst", "icicle", "hyperbolic"}) {
        for (const char* weight : {"paper", "leaves", "value", "duration"}) {
            const bool isDefault = weight == std::string("paper");
            const NodeId root = isDefault ? 0 : static_cast<NodeId>(random() % std::min(trace.tree.size(), 20U));
            const Size size = isDefault
                                  ? screenSize
                                  : Size{1 + static_cast<int>(random() % 900), 1 + static_cast<int>(random() % 900)};
            CAPTURE(seed, layout, weight, root, size.width, size.height);
            const FrameComposer composer =
                makeComposer(trace, layout, {{"weight", weight}, {"detail", isDefault ? 4.0 : 1.0}}, root);
            const DrawList drawList = composer.composeFrame({.size = size});
            CHECK(sumMarkCounts(drawList, &MarkCounts::nodeCount) == trace.tree.getSubtree(root).size());
            CHECK(drawList.scene.marks.size() < 50'000);
        }
    }
}

TEST_CASE("a chain and a fan of a million take few marks, and zoom down to any node") {
    static const std::array shapes{buildChain(1'000'000), buildFan(1'000'000)};
    const Trace& trace = shapes.at(GENERATE(0U, 1U));
    const std::string layout = GENERATE(generateTreeLayouts());
    CAPTURE(layout, trace.tree.getIndex().getHeight());
    const FrameComposer composer = makeComposer(trace, layout);
    RenderState state{.size = screenSize};
    const DrawList fullView = composer.composeFrame(state);
    CHECK(sumMarkCounts(fullView, &MarkCounts::nodeCount) == 1'000'000);
    CHECK(fullView.scene.marks.size() < 10'000);

    for (const NodeId node : {1U, 654'321U, 999'999U}) {
        state.camera = composer.getArrangement().fitCamera(composer.getFrameParams(state), node);
        const DrawList zoomedView = composer.composeFrame(state);
        CAPTURE(node);
        CHECK(zoomedView.scene.marks.size() < 10'000);
        CHECK(getMark(zoomedView, node).counts.nodeCount == 1);
        CHECK(getMark(zoomedView, node).label.placement != LabelSlot::Placement::None);
        CHECK(zoomedView.plotArea.contains(getMark(zoomedView, node).label.position));
    }
}

TEST_CASE("a fold extends to its deepest node") {
    const Trace trace = generateRandomTrace(GENERATE(0U, 4U), 60'000);
    const bool isPolar = GENERATE(true, false);
    const FrameComposer composer = makeComposer(trace, isPolar ? "polar" : "christmas-tree", {{"spacing", "even"}});
    const DrawList drawList = composer.composeFrame({.size = screenSize});
    const Scene& scene = drawList.scene;
    const auto getRootDistance = [&](Point point) {
        return isPolar ? getLength(point - scene.marks[0].position) : point.y - scene.marks[0].position.y;
    };
    const TreeIndex& index = trace.tree.getIndex();
    const double gap = getRootDistance(getMark(drawList, 1).position);
    int bandCount = 0;
    for (const auto& [nodes, mark] : scene.markRanges) {
        std::uint32_t maxDepth = 0;
        for (NodeId node = nodes.first; node < nodes.last; ++node) {
            maxDepth = std::max(maxDepth, index.getDepth(node));
        }
        if (const Band& band = scene.marks[mark].band; !band.empty()) {
            ++bandCount;
            REQUIRE(getRootDistance(scene[band.outer].front()) == Approx(maxDepth * gap));
        }
    }
    CHECK(bandCount > 100);
}

TEST_CASE("a single suspension, error, match or selection shows on the mark that aggregates it") {
    const Trace trace = generateRandomTrace(0, 60'000);
    const FrameComposer composer = makeComposer(trace, GENERATE(generateTreeLayouts()));
    const DrawList drawList =
        composer.composeFrame({.size = {400, 300}, .selection = 777, .matchingNodes = Buffer<NodeId>(1, 31'337)});
    const auto getStyle = [&](NodeId node) { return drawList.markStyles.at(drawList.scene.findMark(node)); };
    CHECK(getStyle(777).hasBadge(Badge::Selected));
    CHECK(getStyle(31'337).hasBadge(Badge::Match));
    CHECK(sumMarkCounts(drawList, &MarkCounts::matchCount) == 1);
    std::uint64_t suspendedCount = 0;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (trace.hasFlag(node, NodeFlag::error)) {
            REQUIRE(getStyle(node).hasBadge(Badge::Error));
        }
        if (trace.hasFlag(node, NodeFlag::impliedEnd)) {
            ++suspendedCount;
            REQUIRE(getStyle(node).hasBadge(Badge::Suspended));
        }
    }
    CHECK(suspendedCount > 0);
    CHECK(sumMarkCounts(drawList, &MarkCounts::suspendedCount) == suspendedCount);
}

TEST_CASE("in replay nothing moves, and the marks count the started nodes") {
    const Trace trace = generateRandomTrace(4, 20'000);
    const FrameComposer composer = makeComposer(trace, GENERATE(generateTreeLayouts()));
    const DrawList finalFrame = composer.composeFrame({.size = screenSize});
    for (const Time time : {-100, 0, 30, 70}) {
        const DrawList replayFrame = composer.composeFrame({.size = screenSize, .time = time});
        CHECK(
            std::ranges::equal(replayFrame.scene.marks, finalFrame.scene.marks, {}, &Mark::position, &Mark::position));
        const auto startedCount = std::ranges::count_if(trace.time.starts, [&](Time start) { return start <= time; });
        CHECK(sumMarkCounts(replayFrame, &MarkCounts::startedCount) == static_cast<std::uint64_t>(startedCount));
        CHECK(replayFrame.markStyles[0].isVisible == (trace.time.starts[0] <= time));
    }
}

TEST_CASE("a node stays under the pointer up to a zoom of a billion, and pans without jitter") {
    const Trace trace = generateRandomTrace(0, 300);
    const std::string layout = GENERATE("polar", "christmas-tree");
    const FrameComposer composer = makeComposer(trace, layout, {{"detail", 4.0}});
    const NodeId node = trace.tree.getIndex().getLevelNodes(4)[5];
    RenderState state{.size = screenSize};
    const Point pointer = getMark(composer.composeFrame(state), node).position;
    for (int step = 0; step < 30; ++step) {
        state.camera = composer.getArrangement().zoomCamera(composer.getFrameParams(state), pointer, 2);
        CAPTURE(layout, step);
        REQUIRE(getLength(getMark(composer.composeFrame(state), node).position - pointer) < 0.05);
    }
    state.camera = composer.getArrangement().panCamera(composer.getFrameParams(state), pointer, pointer + Point{1, -2});
    const DrawList zoomedView = composer.composeFrame(state);
    CHECK(getLength(getMark(zoomedView, node).position - (pointer + Point{1, -2})) < 0.05);
    CHECK(std::ranges::all_of(zoomedView.scene.points,
                              [&](Point point) { return zoomedView.plotArea.inflate(5000).contains(point); }));
}

TEST_CASE("any sequence of zooms and pans gives a valid scene of bounded size") {
    const auto seed = GENERATE(range(0U, 5U));
    const FrameComposer composer = makeComposer(generateRandomTrace(seed, 10'000), GENERATE(generateTreeLayouts()));
    std::mt19937 random(seed);
    const auto makeRandomPoint = [&] {
        return Point{static_cast<double>(random() % 800), static_cast<double>(random() % 600)};
    };
    RenderState state{.size = {800, 600}};
    for (int step = 0; step < 80; ++step) {
        const Point pointer = makeRandomPoint();
        const double factor = std::exp2(static_cast<double>(random() % 5) - (step < 50 ? 1 : 4));
        state.camera = composer.getArrangement().zoomCamera(composer.getFrameParams(state), pointer, factor);
        state.camera = composer.getArrangement().panCamera(composer.getFrameParams(state), pointer,
                                                           interpolatePoint(pointer, makeRandomPoint(), 0.2));
        // compose() also validates the scene, and throws for a non-finite point.
        REQUIRE(composer.composeFrame(state).scene.marks.size() < 5000);
    }
}

TEST_CASE("dragging the hyperbolic tree keeps the node under the pointer and all nodes in view") {
    const Trace trace = generateRandomTrace(0, 300);
    const FrameComposer composer = makeComposer(trace, "hyperbolic");
    RenderState state{.size = screenSize};
    const DrawList before = composer.composeFrame(state);
    const Point target = before.plotArea.getCenter() + Point{30, 40};
    state.camera =
        composer.getArrangement().panCamera(composer.getFrameParams(state), getMark(before, 2).position, target);
    const DrawList after = composer.composeFrame(state);
    CHECK(getLength(getMark(after, 2).position - target) < 1e-6);
    CHECK(sumMarkCounts(after, &MarkCounts::nodeCount) == 300);
}

} // namespace orrery::test

#include "conformance/check_runner.hpp"

#include "compose/frame_composer.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>

namespace orrery {
namespace {

constexpr Size screenSize{1920, 1080};
constexpr std::size_t maxMarkCount = 50'000;
constexpr NodeId largeNodeCount = 1'000'000;

std::uint64_t sumMarkCounts(const Scene& scene, std::uint32_t MarkCounts::* count) {
    std::uint64_t sum = 0;
    for (const Mark& mark : scene.marks) {
        sum += mark.counts.*count;
    }
    return sum;
}

Point makeRandomPoint(std::mt19937& generator) {
    return {static_cast<double>(generator() % screenSize.width), static_cast<double>(generator() % screenSize.height)};
}

void expectBoundedMarkCount(const Scene& scene) {
    expect(scene.marks.size() + scene.arrows.size() < maxMarkCount,
           "a scene has " + formatCount(scene.marks.size() + scene.arrows.size()) + " marks and arrows");
}

void checkRandomNavigation(const FrameComposer& composer) {
    std::mt19937 generator(1);
    RenderState state{.size = screenSize};
    for (int step = 0; step < 40; ++step) {
        const Point pointer = makeRandomPoint(generator);
        state.camera =
            composer.getArrangement().zoomCamera(composer.getFrameParams(state), pointer, step < 30 ? 2 : 0.1);
        state.camera = composer.getArrangement().panCamera(composer.getFrameParams(state), pointer,
                                                           interpolatePoint(pointer, makeRandomPoint(generator), 0.1));
        expectBoundedMarkCount(composer.composeFrame(state).scene);
    }
}

void checkFolding(const FrameComposer& composer) {
    const NodeId nodeCount = composer.getTrace().tree.size();
    RenderState state{.size = screenSize, .selection = nodeCount / 3};
    const Scene fullScene = composer.composeFrame(state).scene;
    expectBoundedMarkCount(fullScene);
    const std::uint64_t coveredCount = sumMarkCounts(fullScene, &MarkCounts::nodeCount);
    expect(coveredCount == nodeCount,
           "the marks cover " + formatCount(coveredCount) + " of " + formatCount(nodeCount, "node"));

    state.camera = composer.getArrangement().fitCamera(composer.getFrameParams(state), state.selection);
    const Scene zoomedScene = composer.composeFrame(state).scene;
    const MarkId mark = zoomedScene.findMark(state.selection);
    expect(mark != noMark && zoomedScene.marks[mark].counts.nodeCount == 1,
           "fitting a node does not show it by itself");
}

/// The fold that contains the deepest node must extend away from the root.
void checkOutline(const FrameComposer& composer) {
    const Scene scene = composer.composeFrame({.size = screenSize}).scene;
    expect(scene.findMark(0) != noMark, "no mark covers the root");
    const Point root = scene.marks[scene.findMark(0)].position;
    const TreeIndex& index = composer.getTrace().tree.getIndex();
    for (const auto& [nodes, id] : scene.markRanges) {
        const Mark& mark = scene.marks[id];
        if (mark.kind == Mark::Kind::Fold && index.getDepth(index.findDeepestNode(nodes)) == index.getHeight()) {
            expect(!mark.band.empty() || index.getDepth(nodes.first) == index.getHeight(),
                   "the deepest fold has no outline");
            const auto isBeyond = [&](Point point) {
                return getLength(point - root) >= getLength(mark.position - root);
            };
            expect(mark.band.empty() || std::ranges::any_of(scene[mark.band.outer], isBeyond),
                   "the deepest fold does not reach outwards");
        }
    }
}

/// A drag must scroll by its distance, and stop at both ends of the scroll range.
void checkScrolling(const FrameComposer& composer) {
    const Arrangement& arrangement = composer.getArrangement();
    RenderState state{.size = {screenSize.width, 300}};
    const Point center = composer.getFrameParams(state).viewport.getCenter();
    std::optional<ScrollRange> range = arrangement.getScrollRange(composer.getFrameParams(state));
    for (const double distance : {-1e9, 5.0, 1e9, -5.0}) {
        if (!range) {
            return;
        }
        const double maxOffset = range->contentHeight - range->pageHeight;
        expect(range->pageHeight > 0 && maxOffset > 0 && std::isfinite(maxOffset),
               "the scroll range has no page, or its content is not taller than the page");
        const double expectedOffset = std::clamp(range->offset + distance, 0.0, maxOffset);
        state.camera = arrangement.panCamera(composer.getFrameParams(state), center, center - Point{0, distance});
        range = arrangement.getScrollRange(composer.getFrameParams(state));
        expect(range && std::abs(range->offset - expectedOffset) < 1,
               "panCamera() does not move the scroll offset by the distance of the drag");
        expectBoundedMarkCount(composer.composeFrame(state).scene);
    }
}

void checkRangeSelection(const FrameComposer& composer) {
    const Arrangement& arrangement = composer.getArrangement();
    std::mt19937 generator(2);
    for (int step = 0; step < 10; ++step) {
        RenderState state{.size = screenSize};
        const FrameParams frame = composer.getFrameParams(state);
        // A ruler is usually at the top.
        const Point from = step < 3 ? Point{frame.viewport.getCenter().x, frame.viewport.top + (10 * step)}
                                    : makeRandomPoint(generator);
        const std::optional<Scope> scope = arrangement.selectScope(frame, from, makeRandomPoint(generator));
        expect(!arrangement.isOnRuler(frame, from) || (scope && scope->lanes.empty()),
               "a drag from the ruler does not select all lanes");
        if (scope) {
            expect(scope->from < scope->to, "selectScope() returns an empty or reversed time range");
            expect(scope->lanes.empty() || scope->lanes.size() == composer.getTrace().lanes.size(),
                   "selectScope() does not return one flag for each lane");
            state.selectedScope = std::make_shared<const Scope>(*scope);
            state.camera = arrangement.fitCameraToScope(composer.getFrameParams(state), *scope);
            expectBoundedMarkCount(composer.composeFrame(state).scene);
        }
    }
}

/// Returns one action of each id, from the whole layout and from a grid of points, whose tooltips it requests too.
std::map<std::string, LayoutAction> collectActions(const FrameComposer& composer) {
    const RenderState state{.size = screenSize, .selection = composer.getTrace().tree.size() / 3};
    const FrameParams frame = composer.getFrameParams(state);
    std::map<std::string, LayoutAction> actionsById;
    const auto addActions = [&](std::optional<Point> point) {
        for (const LayoutAction& action : composer.getArrangement().listActions(frame, point)) {
            actionsById.emplace(action.id, action);
        }
    };
    addActions(std::nullopt);
    // The points are dense near the left edge, where names are, and some are outside the viewport.
    for (const double x : {-10.0, 10.0, 40.0, 160.0, 640.0, screenSize.width + 10.0}) {
        for (int y = -10; y < screenSize.height + 20; y += 10) {
            const Point point{x, static_cast<double>(y)};
            addActions(point);
            const std::vector<std::string> lines = composer.getArrangement().describePoint(frame, point);
            expect(lines.empty() || !lines.front().empty(), "describePoint() returns an empty heading");
        }
    }
    return actionsById;
}

void checkAction(const LayoutAction& action, const std::vector<Parameter>& parameters) {
    const std::string subject = "the action '" + escapeControlCharacters(action.id) + "' ";
    expect(!action.id.empty() &&
               action.id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos,
           subject + "needs an id in lower case with hyphens");
    expect(!action.title.empty(), subject + "has no title");
    for (const auto& setting : action.settings) {
        expect(std::ranges::count(parameters, setting.first, &Parameter::name) > 0,
               subject + "sets the undeclared parameter '" + escapeControlCharacters(setting.first) + "'");
    }
    const auto prompted = std::ranges::find(parameters, action.promptedParameter, &Parameter::name);
    expect(action.promptedParameter.empty() ||
               (prompted != parameters.end() && prompted->type == Parameter::Type::Text),
           subject + "prompts for a parameter that is not declared as text");
}

} // namespace

void runLayoutChecks(const CheckRunner& runner, const PluginRegistry& registry, const std::string& name) {
    const auto makeComposer = [&](const Trace& trace, const Progress& progress = {}) {
        return FrameComposer(registry, trace, {.layout = {name}}, progress);
    };
    const Trace randomTrace = makeRandomTrace(100'000);
    std::optional<FrameComposer> cachedComposer;
    runner.runCheck("draws the same scene twice", [&] {
        const Scene first = makeComposer(randomTrace).composeFrame({.size = screenSize}).scene;
        const Scene second = cachedComposer.emplace(makeComposer(randomTrace)).composeFrame({.size = screenSize}).scene;
        expect(!first.marks.empty(), "the scene is empty");
        expect(first.points == second.points &&
                   std::ranges::equal(first.marks, second.marks, {}, &Mark::position, &Mark::position),
               "two scenes of one frame differ");
    });
    if (!cachedComposer) {
        return;
    }
    const FrameComposer& composer = *cachedComposer;
    runner.runCheck("supports cancellation", [&] {
        expectCancellation([&](const Progress& progress) { makeComposer(randomTrace, progress); });
    });
    runner.runCheck("keeps scenes small and valid under zoom and pan", [&] { checkRandomNavigation(composer); });
    runner.runCheck("handles a tiny trace and a tiny viewport", [&] {
        expectBoundedMarkCount(makeComposer(makeRandomTrace(1)).composeFrame({.size = screenSize}).scene);
        expectBoundedMarkCount(composer.composeFrame({.size = {1, 1}}).scene);
    });
    runner.runCheck("scrolls within its scroll range", [&] { checkScrolling(composer); });
    runner.runCheck("selects valid ranges", [&] { checkRangeSelection(composer); });
    runner.runCheck("offers valid actions and tooltips", [&] {
        for (const auto& [id, action] : collectActions(composer)) {
            checkAction(action, registry.getLayout(name).info.parameters);
            const FrameComposer changed(registry, composer, {.layout = {name, action.settings}}, {}, 0);
            expectBoundedMarkCount(changed.composeFrame({.size = screenSize}).scene);
        }
    });

    const auto runTreeCheck = [&](const std::string& checkName, const std::function<void()>& body) {
        runner.runCheck(checkName, [&] {
            if (composer.composeFrame({.size = screenSize}).scene.showsTime) {
                throw CheckSkipped("it shows time, not the tree");
            }
            body();
        });
    };
    runTreeCheck("covers every node and can zoom to any", [&] {
        checkFolding(composer);
        checkFolding(makeComposer(makeChainOrFanTrace(largeNodeCount, true)));
        checkFolding(makeComposer(makeChainOrFanTrace(largeNodeCount, false)));
    });
    runTreeCheck("keeps the tree's outline", [&] { checkOutline(composer); });
    runTreeCheck("keeps positions fixed during replay", [&] {
        const Scene finalScene = composer.composeFrame({.size = screenSize}).scene;
        const Scene earlyScene = composer.composeFrame({.size = screenSize, .time = 20}).scene;
        expect(std::ranges::equal(finalScene.marks, earlyScene.marks, {}, &Mark::position, &Mark::position),
               "marks move as time passes");
    });
}

} // namespace orrery

#include "support/catch.hpp"
#include "support/plugins.hpp"

#include "compose/frame_composer.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>

#include <algorithm>
#include <map>
#include <random>

namespace orrery::test {
namespace {

const RenderState foldRenderState{.size = {400, 300}};

struct SliceSpec {
    const char* label;
    Time duration;
};

/// Returns a root with `cycleCount` repetitions of `cycle` as its children, back to back on one lane.
Trace buildPeriodicTrace(const std::vector<SliceSpec>& cycle, int cycleCount) {
    TraceBuilder builder;
    builder.setTimeUnit("ticks");
    const LaneId lane = builder.addLane("rank");
    Time time = 0;
    for (int index = 0; index < cycleCount; ++index) {
        for (const SliceSpec& slice : cycle) {
            const NodeId node = builder.addNode(noNode, builder.intern(slice.label));
            builder.setLane(node, lane);
            builder.setStart(node, time);
            builder.setEnd(node, time += slice.duration);
        }
    }
    return std::move(builder).finish({});
}

Trace buildSleepingTrace(int cycleCount) {
    return buildPeriodicTrace({{"send", 0}, {"recv", 3}, {"send", 0}, {"recv", 4}, {"sleeping", 93}}, cycleCount);
}

FrameComposer makeFoldComposer(const Trace& trace, const std::string& layout, Value::Map settings,
                               const char* color = "label") {
    return {getRegistry(), trace, {.layout = {layout, std::move(settings)}, .style = {{"color", color}}}, {}};
}

std::vector<MarkId> listFolds(const DrawList& drawList, std::uint32_t minMemberCount) {
    std::vector<MarkId> folds;
    for (MarkId mark = 0; mark < drawList.scene.marks.size(); ++mark) {
        if (drawList.scene.marks[mark].members.count >= minMemberCount) {
            folds.push_back(mark);
        }
    }
    REQUIRE(folds.size() > 20);
    return folds;
}

Color getLegendColor(const DrawList& drawList, const std::string& label) {
    const auto entry = std::ranges::find(drawList.legend.entries, label, &Legend::Entry::text);
    REQUIRE(entry != drawList.legend.entries.end());
    return entry->color;
}

std::vector<NodeId> listAggregatedNodes(const Scene& scene, MarkId mark) {
    std::vector<NodeId> nodes;
    for (const MarkRange& markRange : scene.markRanges) {
        for (NodeId node = markRange.nodes.first; markRange.mark == mark && node < markRange.nodes.last; ++node) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

} // namespace

TEST_CASE("a fold takes the color of the label with the most time, not the most nodes") {
    const std::string layout = GENERATE("timeline", "icicle", "sunburst", "polar", "christmas-tree", "hyperbolic");
    const Trace trace = buildSleepingTrace(4000);
    const Value::Map settings = layout == "timeline" ? Value::Map{} : Value::Map{{"weight", "duration"}};
    RenderState state = foldRenderState;
    // The minimum budget samples the folds, and the export budget lists them.
    state.foldSampleBudget = GENERATE(std::size_t{0}, exportFoldSampleBudget);
    const DrawList drawList = makeFoldComposer(trace, layout, settings).composeFrame(state);
    for (const MarkId fold : listFolds(drawList, 10)) {
        CHECK(trace.getLabel(drawList.scene.marks[fold].node) == "sleeping");
        CHECK(drawList.markStyles[fold].color == getLegendColor(drawList, "sleeping"));
    }
}

TEST_CASE("a fold in a tree follows the layout's weight") {
    const Trace trace = buildPeriodicTrace({{"short", 1}, {"short", 1}, {"short", 1}, {"long", 50}}, 2000);
    const auto [weight, expectedLabel] = GENERATE(std::pair("leaves", "short"), std::pair("duration", "long"));
    const DrawList drawList = makeFoldComposer(trace, "icicle", {{"weight", weight}}).composeFrame(foldRenderState);
    for (const MarkId fold : listFolds(drawList, 8)) {
        CHECK(drawList.markStyles[fold].color == getLegendColor(drawList, expectedLabel));
    }
}

TEST_CASE("a fold's tooltip and dominant label agree with a direct sum of durations") {
    std::mt19937 random(GENERATE(1U, 2U));
    std::vector<SliceSpec> slices(6000);
    for (SliceSpec& slice : slices) {
        slice = random() % 4 == 0 ? SliceSpec{"rare", static_cast<Time>(1 + (random() % 300))}
                                  : SliceSpec{"frequent", static_cast<Time>(1 + (random() % 100))};
    }
    const Trace trace = buildPeriodicTrace(slices, 1);
    const std::string layout = GENERATE("timeline", "icicle");
    const FrameComposer composer =
        makeFoldComposer(trace, layout, layout == "icicle" ? Value::Map{{"weight", "duration"}} : Value::Map{});
    const DrawList drawList = composer.composeFrame(foldRenderState);
    for (const MarkId fold : listFolds(drawList, 5)) {
        std::map<std::string, double> durations;
        for (const NodeId node : listAggregatedNodes(drawList.scene, fold)) {
            durations[std::string(trace.getLabel(node))] += static_cast<double>(slices[node - 1].duration);
        }
        const std::string label(trace.getLabel(drawList.scene.marks[fold].node));
        const double expectedPercent = 100 * durations[label] / (durations["rare"] + durations["frequent"]);
        CHECK(expectedPercent >= 50);
        const std::string fractions = composer.describeMark(drawList, fold).at(2);
        REQUIRE(fractions.starts_with(label + ' '));
        CHECK(std::abs(std::stod(fractions.substr(label.size())) - expectedPercent) <= 0.5001);
    }
}

TEST_CASE("the tooltip of a sampled fold omits the labels that take no time") {
    const Trace trace = buildSleepingTrace(30'000);
    const FrameComposer composer = makeFoldComposer(trace, "timeline", {});
    const DrawList drawList = composer.composeFrame({.size = {150, 100}});
    const std::vector<std::string> lines = composer.describeMark(drawList, listFolds(drawList, 2100).at(5));
    CHECK(lines.at(2) == "sleeping 93%, recv 7%");
    CHECK_THAT(lines.back(), containsText("fractions by time"));
}

TEST_CASE("a timeline fold is as dense as the time that its slices cover") {
    const Trace trace = buildSleepingTrace(4000);
    const DrawList drawList = makeFoldComposer(trace, "timeline", {}).composeFrame({.size = {400, 70}});
    for (const MarkId fold : listFolds(drawList, 10)) {
        CHECK(drawList.scene.marks[fold].density > 0.85);
    }
}

TEST_CASE("a numeric color field gives a fold its weighted mean") {
    Trace trace = buildPeriodicTrace({{"cold", 1}, {"cold", 1}, {"cold", 1}, {"hot", 9}}, 3000);
    trace.columns.push_back({.name = "heat", .value = [labels = trace.nodes.label](NodeId node) {
                                 return Value(labels[node] == labels[4] ? 100 : 0);
                             }});
    const FrameComposer composer = makeFoldComposer(trace, "timeline", {}, "heat");
    const DrawList drawList = composer.composeFrame(foldRenderState);
    for (const MarkId fold : listFolds(drawList, 20)) {
        double hotTime = 0;
        double totalTime = 0;
        for (const NodeId node : listAggregatedNodes(drawList.scene, fold)) {
            hotTime += node % 4 == 0 ? 9 : 0;
            totalTime += node % 4 == 0 ? 9 : 1;
        }
        const double rampPosition = std::round(32 * hotTime / totalTime) / 32;
        CHECK(drawList.markStyles[fold].color == sampleGradient(composer.getTheme().sequential, rampPosition));
        const std::string line = composer.describeMark(drawList, fold).at(3);
        REQUIRE(line.starts_with("heat: weighted mean "));
        CHECK(std::abs(std::stod(line.substr(line.rfind(' '))) - (100 * hotTime / totalTime)) < 0.06);
    }
}

TEST_CASE("the tooltip of a folded subtree gives the self weights of its descendants") {
    // 4,000 leaves exceed the number that is listed exactly.
    const int leafCount = GENERATE(4, 4000);
    std::string stacks = "main;wide 100000000\n";
    stacks += "main;narrow " + std::to_string(leafCount) + '\n';
    stacks += "main;narrow;hash " + std::to_string(8 * leafCount) + '\n';
    for (int leaf = 0; leaf < leafCount; ++leaf) {
        stacks += "main;narrow;caller" + std::to_string(leaf) + ";copy 1\n";
    }
    const Trace trace = loadContent(stacks, "folded");
    const FrameComposer composer = makeFoldComposer(trace, "icicle", {});
    const DrawList drawList = composer.composeFrame(foldRenderState);
    const auto fold = std::ranges::find(drawList.scene.marks, Mark::Kind::Fold, &Mark::kind);
    REQUIRE(fold != drawList.scene.marks.end());
    const auto lines = composer.describeMark(drawList, static_cast<MarkId>(fold - drawList.scene.marks.begin()));
    CHECK(lines.at(2) == "narrow 100%");
    CHECK_THAT(lines.at(3), containsText("self: hash 80%") && containsText("copy 10%") && containsText("narrow 10%"));
}

} // namespace orrery::test

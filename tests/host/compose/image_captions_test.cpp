#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "export/image_file.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>

namespace orrery::test {
namespace {

/// Lane a sends to lane b. Lane c is independent.
constexpr std::string_view threeLaneLog = R"({"orrery":1,"unit":"ticks"}
{"kind":"mark","lane":"a","time":1}
{"kind":"send","lane":"a","time":2,"message":"m"}
{"kind":"receive","lane":"b","time":3,"message":"m"}
{"kind":"mark","lane":"b","time":4}
{"kind":"mark","lane":"c","time":2}
{"kind":"mark","lane":"c","time":3}
)";

DrawList composeImage(const Trace& trace, StageConfig layout, Value::Map style = {}) {
    return FrameComposer(getRegistry(), trace, {.layout = std::move(layout), .style = std::move(style)}, {})
        .composeFrame({.size = {800, 600}});
}

} // namespace

TEST_CASE("a tree layout names the weight in effect") {
    const Trace profile = loadContent("main;a 3\nmain;b 1\n", "folded");
    CHECK(composeImage(profile, {"sunburst"}).weightCaption == "size: samples");
    CHECK(composeImage(profile, {"hyperbolic"}).weightCaption == "size: leaves");
    CHECK(composeImage(profile, {"polar"}).weightCaption == "size: nodes and depth (paper)");
    CHECK(composeImage(profile, {"polar", {{"weight", "value"}}}, {{"title", false}}).weightCaption == "size: samples");

    Trace other = profile;
    other.valueUnit = "KiB";
    CHECK(composeImage(other, {"icicle"}).weightCaption == "size: bytes");
    other.valueUnit = "ns";
    CHECK(composeImage(other, {"icicle"}).weightCaption == "size: time");
    other.nodes.value = Buffer<double>(other.tree.size(), 0);
    CHECK(composeImage(other, {"icicle"}).weightCaption == "size: leaves");
    CHECK(composeImage(loadContent(threeLaneLog), {"timeline"}).weightCaption.empty());
}

TEST_CASE("an image of a perspective reports what is hidden, and counts only visible lanes") {
    const Trace trace = loadContent(threeLaneLog);
    const std::string layout = GENERATE("timeline", "topology");
    CHECK(composeImage(trace, {layout}).warning.empty());
    CHECK_THAT(composeImage(trace, {layout}).subtitle, containsText("6 events") && containsText("3 lanes"));

    const Trace perspective = runTransform(trace, "perspective", {{"lanes", Value::List{"a"}}});
    const DrawList drawList = composeImage(perspective, {layout});
    CHECK(drawList.warning == "Hidden: 3 of 6 events and 1 of 3 lanes.");
    CHECK_THAT(drawList.subtitle, containsText("3 events") && containsText("2 lanes"));
    CHECK(std::ranges::count(drawList.scene.marks, Mark::Kind::Lane, &Mark::kind) == 2);
    CHECK(composeImage(perspective, {layout}, {{"title", false}}).warning == drawList.warning);
}

TEST_CASE("an image of a filter or a focus reports the hidden lanes") {
    const Trace trace = loadContent(R"([{"ph":"X","name":"first","pid":1,"tid":1,"ts":0,"dur":5},
                                 {"ph":"X","name":"second","pid":1,"tid":2,"ts":0,"dur":5}])");
    const Trace reduced = runTransform(trace, GENERATE("filter", "focus"), {{"label", GENERATE("first", "second")}});
    const DrawList drawList = composeImage(reduced, {GENERATE("timeline", "icicle")});
    CHECK_THAT(drawList.warning, containsText("1 of 2 lanes"));
    CHECK_THAT(drawList.subtitle, containsText("1 lane") && !containsText("2 lanes"));
}

TEST_CASE("an image of a focus reports that the rest of the tree is hidden") {
    const Trace trace = loadContent("main;a;b 3\nmain;c 1\n", "folded");
    CHECK(composeImage(runTransform(trace, "focus", {{"label", "a"}}), {"icicle"}).warning ==
          "Hidden: all nodes outside this subtree.");
    CHECK(composeImage(runTransform(trace, GENERATE("sort", "invert", "merge")), {"icicle"}).warning.empty());
}

TEST_CASE("a comparison labels and describes a node with its signed change") {
    TempDirectory directory;
    const std::string baseline = directory.write("before.folded", "main;removed 40\nmain;grown 10\nmain;same 30\n");
    const Trace trace =
        runTransform(loadContent("main;grown 35\nmain;same 30\n", "folded"), "compare", {{"baseline", baseline}});
    const FrameComposer composer(getRegistry(), trace, {.layout = {"icicle"}}, {});
    const DrawList drawList = composer.composeFrame({.size = {800, 600}});
    const auto findMark = [&](const char* label) { return drawList.scene.findMark(findNodeByLabel(trace, label)); };
    CHECK(drawList.getAmount(drawList.scene.marks.at(findMark("removed"))) == "-40 samples");
    CHECK(drawList.getAmount(drawList.scene.marks.at(findMark("grown"))) == "+25 samples");
    CHECK(drawList.getAmount(drawList.scene.marks.at(findMark("same"))) == "±0 samples");
    CHECK(composer.describeMark(drawList, findMark("removed")).at(1) == "-40 samples  ·  from 40 samples to 0 samples");
    CHECK_THAT(drawList.subtitle, containsText("change -15 samples"));
    CHECK(drawList.weightCaption == "size: samples (larger side)");
}

TEST_CASE("a failed cairo surface is an error, and no byte is written") {
    const FrameComposer composer(getRegistry(), loadContent(threeLaneLog), {.layout = {"timeline"}}, {});
    const ImageFormat type = GENERATE(ImageFormat::Png, ImageFormat::Gif);
    std::string bytes;
    // An image surface is at most 32,767 pixels wide.
    CHECK_THROWS_WITH(writeImage({.panels = {{composer, {.size = {40'000, 16}}}}}, type,
                                 [&](std::string_view chunk) { bytes += chunk; }, {}),
                      containsText("cairo reported"));
    CHECK(bytes.empty());
}

} // namespace orrery::test

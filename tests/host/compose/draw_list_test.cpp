#include "paint/canvas.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "export/image_file.hpp"
#include "export/png.hpp"
#include "paint/labels.hpp"
#include "paint/raster.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

namespace orrery::test {
namespace {

constexpr Size imageSize{900, 700};

FrameComposer makeComposer(const Trace& trace, Value::Map style = {}, const std::string& layout = "polar") {
    return {getRegistry(), trace, {.layout = {layout}, .style = std::move(style)}, {}};
}

Raster renderRaster(const DrawList& drawList) {
    Raster raster;
    rasterize(drawList, 1, raster);
    return raster;
}

Color getPixelColor(const Raster& raster, Point point) {
    const auto row = static_cast<std::size_t>(point.y);
    return Color::fromRgb(raster.pixels[(row * raster.width) + static_cast<std::size_t>(point.x)]);
}

std::string encodeImage(const FrameComposer& composer, ImageFormat type) {
    std::string bytes;
    writeImage({.panels = {{composer, {.size = {320, 240}}}}}, type, [&](std::string_view chunk) { bytes += chunk; },
               {});
    return bytes;
}

/// Returns a root with 100,000 workers on two lanes. Worker 1 sends to worker 25,000, and workers 2 to 4 send to worker
/// 50,000.
Trace buildWideTrace() {
    constexpr NodeId workerCount = 100'000;
    TraceBuilder builder;
    builder.setTimeUnit("ticks");
    for (NodeId node = 0; node <= workerCount; ++node) {
        builder.addNode(node == 0 ? noNode : 0, builder.intern(node == 0 ? "main" : "worker"));
        builder.setLane(node, builder.laneNamed(node == workerCount / 4 ? "far" : "near"));
        builder.setStart(node, 0);
        builder.setEnd(node, 10);
    }
    builder.addMessage(builder.addInstant(EventKind::Send, 0, 2, 1),
                       builder.addInstant(EventKind::Receive, 1, 6, workerCount / 4));
    for (NodeId sender = 2; sender < 5; ++sender) {
        builder.addMessage(EventId::startOf(sender), EventId::endOf(workerCount / 2));
    }
    return std::move(builder).finish({});
}

std::vector<Point> sampleLabelPoints(const PlacedLabel& label) {
    std::vector<Point> points;
    for (int step = 0; step * 4 < label.text.getWidth(); ++step) {
        points.push_back(label.start + Point{std::cos(label.angle), std::sin(label.angle)} * (step * 4));
    }
    return points;
}

} // namespace

TEST_CASE("a node is painted in its legend color, and hit testing finds it there") {
    const std::string layout = GENERATE("polar", "christmas-tree");
    const DrawList drawList =
        makeComposer(buildTree({noNode, 0, 1, 1, 0}), {}, layout).composeFrame({.size = imageSize});
    const Raster raster = renderRaster(drawList);
    REQUIRE(drawList.legend.entries.size() == 5);
    for (MarkId mark = 0; mark < 5; ++mark) {
        const Mark& sceneMark = drawList.scene.marks.at(mark);
        const auto entry =
            std::ranges::find(drawList.legend.entries, 'n' + std::to_string(sceneMark.node), &Legend::Entry::text);
        CHECK(getPixelColor(raster, sceneMark.position) == entry->color);
        CHECK(findMarkAt(drawList, sceneMark.position + Point{2, 2}) == mark);
    }
    CHECK(findMarkAt(drawList, {5, imageSize.height / 2.0}) == noMark);
    CHECK(getPixelColor(raster, {1, 1}) == getTheme("light").background);
}

TEST_CASE("one match among 100,000 nodes is visible, and its mark describes the aggregated nodes") {
    const FrameComposer composer = makeComposer(buildWideTrace(), {{"theme", GENERATE("light", "dark")}});
    const DrawList drawList = composer.composeFrame({.size = imageSize, .matchingNodes = Buffer<NodeId>(1, 40'000)});
    const MarkId mark = drawList.scene.findMark(40'000);
    const Mark& sceneMark = drawList.scene.marks.at(mark);
    CHECK(getPixelColor(renderRaster(drawList), sceneMark.position) == composer.getTheme().match);
    CHECK(findMarkAt(drawList, sceneMark.position) == mark);
    const std::vector<std::string> lines = composer.describeMark(drawList, mark);
    CHECK(lines.at(0) == std::to_string(sceneMark.counts.nodeCount) + " nodes under main");
    CHECK(lines.at(2) == "worker 100%");
    CHECK(lines.back() == "1 matching");
}

TEST_CASE("messages are bundled, and end at the marks that aggregate their nodes") {
    const Trace trace = buildWideTrace();
    const auto composeMessages = [&](const char* messageMode, NodeId selection, Time time) {
        const FrameComposer composer = makeComposer(trace, {{"messages", messageMode}});
        RenderState state{.size = imageSize, .time = time, .selection = selection};
        state.bundles = composer.bundleMessages(state, {});
        return composer.composeFrame(state);
    };
    const Scene allMessages = composeMessages("all", noNode, never).scene;
    REQUIRE(allMessages.arrows.size() == 2);
    CHECK(allMessages.arrows[0].count == 3);
    CHECK(getLength(allMessages[allMessages.arrows[0].path].front() -
                    allMessages.marks[allMessages.findMark(2)].position) < 1e-6);
    CHECK(getLength(allMessages[allMessages.arrows[0].path].back() -
                    allMessages.marks[allMessages.findMark(50'000)].position) < 1e-6);

    CHECK(composeMessages("lanes", noNode, never).scene.arrows.size() == 1);
    CHECK(composeMessages("selection", 3, never).scene.arrows.size() == 1);
    CHECK(composeMessages("selection", noNode, never).scene.arrows.empty());
    CHECK(composeMessages("none", 3, never).scene.arrows.empty());
    // Sent at 2 and received at 6.
    CHECK(composeMessages("lanes", noNode, 1).scene.arrows.empty());
    CHECK(composeMessages("lanes", noNode, 3).scene.arrows.at(0).progress == 0.25);
    CHECK(composeMessages("lanes", noNode, 7).scene.arrows.empty());
}

TEST_CASE("labels do not overlap and stay within the plot area") {
    const std::string layout = GENERATE("polar", "christmas-tree", "sunburst", "icicle");
    const DrawList drawList =
        makeComposer(generateRandomTrace(GENERATE(0U, 2U), 150), {}, layout).composeFrame({.size = imageSize});
    const std::vector<PlacedLabel> labels = placeLabels(drawList);
    CHECK(labels.size() > 10);
    std::vector<Point> previousPoints;
    double minDistance = 1e9;
    for (const PlacedLabel& label : labels) {
        const std::vector<Point> labelPoints = sampleLabelPoints(label);
        for (const Point point : labelPoints) {
            REQUIRE(drawList.plotArea.contains(point));
            for (const Point other : previousPoints) {
                minDistance = std::min(minDistance, getLength(point - other));
            }
        }
        previousPoints.insert(previousPoints.end(), labelPoints.begin(), labelPoints.end());
    }
    CHECK(minDistance > 8);
}

TEST_CASE("each built-in color field distinguishes nodes and has a legend") {
    const std::string colorField = GENERATE("label", "branch", "lane", "time", "depth", "value");
    const DrawList drawList =
        makeComposer(generateRandomTrace(0, 200), {{"color", colorField}}).composeFrame({.size = imageSize});
    std::set<Color> colors;
    for (const MarkStyle& style : drawList.markStyles) {
        colors.insert(style.color);
    }
    CHECK(colors.size() >= 4);
    CHECK(drawList.legend.title == colorField);
    CHECK(drawList.legend.entries.size() + drawList.legend.gradient.size() >= 4);
}

TEST_CASE("an extra column is colored by its scale, and an unknown column is rejected") {
    Trace trace = buildTree({noNode, 0, 0});
    trace.columns.push_back({.name = "change", .scale = ExtraColumn::Scale::Diverging, .value = [](NodeId node) {
                                 return Value(std::array{0, -5, 5}.at(node));
                             }});
    const DrawList drawList = makeComposer(trace, {{"color", "change"}}).composeFrame({.size = imageSize});
    const std::vector<Color>& ramp = getTheme("light").diverging;
    CHECK(drawList.markStyles.at(0).color == ramp[ramp.size() / 2]);
    CHECK(drawList.markStyles.at(1).color == ramp.front());
    CHECK(drawList.markStyles.at(2).color == ramp.back());
    CHECK_THROWS_WITH(makeComposer(trace, {{"color", "chance"}}), containsText("change"));
}

TEST_CASE("a warning is shown in the image even without a title") {
    Trace trace = buildTree({noNode, 0});
    trace.notes = {{Note::Level::Info, "all is well"}, {Note::Level::Warning, "cut short"}};
    CHECK(makeComposer(trace, {{"title", false}}).composeFrame({.size = imageSize}).warning == "cut short");
}

TEST_CASE("rendering the same time again gives identical pixels") {
    const FrameComposer composer = makeComposer(generateRandomTrace(0, 5000));
    const auto renderPixels = [&](Time time) {
        return renderRaster(composer.composeFrame({.size = imageSize, .time = time})).pixels;
    };
    const Buffer<std::uint32_t> first = renderPixels(10);
    CHECK_FALSE(std::ranges::equal(first, renderPixels(40)));
    CHECK(std::ranges::equal(first, renderPixels(10)));
}

TEST_CASE("each image format is written, and labels never become markup") {
    TraceBuilder builder;
    builder.setStart(builder.addNode(noNode, builder.intern("<script>alert(1)</script>\xff\x1b")), 0);
    builder.setStart(builder.addNode(0, builder.intern("&child;")), 3);
    const FrameComposer composer = makeComposer(std::move(builder).finish({}));
    CHECK(encodeImage(composer, ImageFormat::Png).starts_with("\x89PNG"));
    CHECK(encodeImage(composer, ImageFormat::Pdf).starts_with("%PDF"));
    CHECK(encodeImage(composer, ImageFormat::Gif).starts_with("GIF89a"));
    CHECK(encodeImage(composer, ImageFormat::Gif).ends_with(';'));
    const std::string svg = encodeImage(composer, ImageFormat::Svg);
    CHECK_THAT(svg, containsText("</svg>") && !containsText("<script") && !containsText("&child;"));
    CHECK_THROWS_WITH(encodeImage(makeComposer(buildFan(3)), ImageFormat::Gif), containsText("no timestamps"));
    CHECK(detectImageFormat("A.PnG") == ImageFormat::Png);
    CHECK_FALSE(detectImageFormat("png").has_value());
}

TEST_CASE("the line rasterizer approximates the output of cairo") {
    const double scale = GENERATE(1.0, 1.5);
    const FrameComposer composer =
        makeComposer(generateRandomTrace(1, 300), {{"label", "none"}}, GENERATE("polar", "christmas-tree"));
    RenderState state{.size = imageSize};
    state.camera = composer.getArrangement().zoomCamera(composer.getFrameParams(state), {400, 300}, 2);
    Raster draftRaster;
    Raster referenceRaster;
    rasterize(composer.composeFrame(state), scale, draftRaster, RenderQuality::Fast);
    rasterize(composer.composeFrame(state), scale, referenceRaster, RenderQuality::High);
    double totalCoverage = 0;
    double difference = 0;
    for (std::size_t pixel = 0; pixel < referenceRaster.pixels.size(); ++pixel) {
        totalCoverage += 255 - Color::fromRgb(referenceRaster.pixels[pixel]).red;
        difference +=
            std::abs(Color::fromRgb(referenceRaster.pixels[pixel]).red - Color::fromRgb(draftRaster.pixels[pixel]).red);
    }
    CHECK(difference < 0.15 * totalCoverage);
}

TEST_CASE("cairo reads back the pixels of a PNG") {
    const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {301, 200}, {1001, 700}, {3, 30'000}}));
    // Noise does not compress, so the larger images span several chunks.
    const std::uint32_t noiseMask = GENERATE(0U, 0x010001U, 0xffffffU);
    Raster raster{width, height, Buffer<std::uint32_t>(static_cast<std::size_t>(width) * height)};
    std::ranges::generate(raster.pixels,
                          [noiseMask, random = std::mt19937(1)]() mutable { return random() & noiseMask; });
    TempDirectory directory;
    std::string bytes;
    const std::function<void(std::string_view)> appendBytes = [&](std::string_view chunk) { bytes += chunk; };
    ByteSink sink(appendBytes);
    writePng(raster, sink);
    const Surface decoded(cairo_image_surface_create_from_png(directory.write("a.png", bytes).c_str()));
    REQUIRE(cairo_image_surface_get_width(decoded.get()) == width);
    REQUIRE(cairo_image_surface_get_height(decoded.get()) == height);
    const auto* const pixels = reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(decoded.get()));
    CHECK(
        std::ranges::equal(raster.pixels, std::span(pixels, raster.pixels.size()), {}, Color::fromRgb, Color::fromRgb));
}

TEST_CASE("a write exception propagates unchanged through the graphics libraries") {
    const ImageFormat type = GENERATE(ImageFormat::Png, ImageFormat::Svg, ImageFormat::Pdf, ImageFormat::Gif);
    const auto throwDiskFull = [](std::string_view) { throw Error("the disk is full"); };
    CHECK_THROWS_WITH(writeImage({.panels = {{makeComposer(generateRandomTrace(0, 20)), {.size = {300, 200}}}}}, type,
                                 throwDiskFull, {}),
                      "the disk is full");
}

} // namespace orrery::test

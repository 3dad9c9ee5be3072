#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"
#include "paint/labels.hpp"
#include "paint/raster.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>

namespace orrery::test {
namespace {

/// Returns the texts of the placed labels of nodes, in order of placement.
std::vector<std::string> listNodeLabels(const Trace& trace, const RenderState& state) {
    const FrameComposer composer(getRegistry(), trace, {.layout = {"polar"}, .style = {{"scale", false}}}, {});
    std::vector<std::string> texts;
    for (const PlacedLabel& label : placeLabels(composer.composeFrame(state))) {
        texts.push_back(label.text.getText());
    }
    return texts;
}

void addPriorityColumn(Trace& trace, std::function<Value(NodeId)> getPriority) {
    trace.columns.push_back(
        {.name = "priority", .value = std::move(getPriority), .role = ExtraColumn::Role::LabelPriority});
}

} // namespace

TEST_CASE("labels go to the selection, then errors, then by priority, even for nodes that have no space") {
    std::vector<NodeId> parents(GENERATE(20U, 400U), 0);
    parents.front() = noNode;
    Trace trace = buildTree(parents);
    Buffer<std::uint8_t> flags = trace.nodes.flags.copy();
    flags[15] = NodeFlag::error;
    trace.nodes.flags = std::move(flags);
    addPriorityColumn(trace, [](NodeId node) { return node == 3 || node == 11 ? Value(node) : Value(); });
    std::vector<std::string> texts = listNodeLabels(trace, {.size = {500, 400}, .selection = 7});
    texts.resize(4);
    CHECK(texts == std::vector<std::string>{"n7", "n15", "n11", "n3"});
}

TEST_CASE("a negative priority is labeled only while few labels compete") {
    const auto countLabels = [](NodeId nodeCount, int priority) {
        Trace trace = buildFan(nodeCount);
        addPriorityColumn(trace, [priority](NodeId) { return Value(priority); });
        return listNodeLabels(trace, {.size = {1600, 1200}}).size();
    };
    CHECK(countLabels(20, -1) == 20);
    CHECK(countLabels(150, -1) < countLabels(150, 0) / 2);
}

TEST_CASE("an ellipsis splits no number, at any width") {
    const std::string fullText = "merge([111,222,333],[444,555.25,666],777)";
    const Font font = GENERATE(Font::Label, Font::Body);
    for (int maxWidth = 12; maxWidth < 200; maxWidth += 6) {
        const TextLine line(fullText, font, maxWidth);
        std::string text = line.getText();
        CAPTURE(maxWidth, text);
        CHECK(line.getWidth() <= maxWidth);
        CHECK_THAT(text, containsText("…"));
        for (const std::string_view number : {"111", "222", "333", "444", "555.25", "666", "777"}) {
            if (const std::size_t offset = text.find(number); offset != std::string::npos) {
                text.erase(offset, number.size());
            }
        }
        CHECK(text.find_first_of("0123456789") == std::string::npos);
    }
}

TEST_CASE("a small tree fills the viewport of the polar layout") {
    const auto seed = GENERATE(range(0U, 8U));
    const FrameComposer composer(getRegistry(), generateRandomTrace(seed, 60), {.layout = {"polar"}}, {});
    const DrawList drawList = composer.composeFrame({.size = {1000, 800}});
    std::vector<Point> points;
    for (const Mark& mark : drawList.scene.marks) {
        std::ranges::copy(drawList.scene[mark.link], std::back_inserter(points));
        CHECK(drawList.plotArea.contains(mark.position));
    }
    const auto computeExtent = [&](double Point::* axis) {
        const auto [minimum, maximum] = std::ranges::minmax(points, {}, axis);
        return maximum.*axis - minimum.*axis;
    };
    CHECK(std::max(computeExtent(&Point::x) / drawList.plotArea.getWidth(),
                   computeExtent(&Point::y) / drawList.plotArea.getHeight()) > 0.75);
}

TEST_CASE("the legend has a key for backward messages only if the image has one") {
    const FrameComposer composer(getRegistry(), buildFan(3), {.layout = {"polar"}}, {});
    const auto countErrorPixelsInLegend = [&](Arrow::Kind kind) {
        DrawList drawList = composer.composeFrame({.size = {800, 600}});
        drawList.scene.arrows.push_back({drawList.scene.addPath({{100, 100}, {200, 200}}), kind});
        Raster raster;
        rasterize(drawList, 1, raster);
        const auto firstPixel = static_cast<std::size_t>(drawList.legendArea.top) * raster.width;
        return std::count_if(raster.pixels.begin() + firstPixel, raster.pixels.end(),
                             [&](std::uint32_t pixel) { return Color::fromRgb(pixel) == drawList.theme->error; });
    };
    CHECK(countErrorPixelsInLegend(Arrow::Kind::Backward) > 0);
    CHECK(countErrorPixelsInLegend(Arrow::Kind::Message) == 0);
}

} // namespace orrery::test

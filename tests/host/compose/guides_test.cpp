#include "support/catch.hpp"

#include "compose/scene_validation.hpp"
#include "paint/labels.hpp"
#include "paint/raster.hpp"

#include <orrery/model/trace.hpp>

namespace orrery::test {
namespace {

constexpr Color bandColor = Color::fromRgb(0x808080);

/// Returns an image of 400 by 100 pixels with a band from x = 100 to 300, whose label fills it.
DrawList makeBandDrawList(const std::string& themeName) {
    DrawList drawList;
    drawList.size = {400, 100};
    drawList.theme = &getTheme(themeName);
    drawList.plotArea = {0, 0, 400, 100};
    drawList.scene.marks.push_back({.position = {200, 50},
                                    .band = drawList.scene.addBox({100, 40, 300, 60}),
                                    .label = {LabelSlot::Placement::Inside, {200, 50}, 0, 192}});
    drawList.markStyles.push_back({.fill = bandColor});
    return drawList;
}

Color readPixel(const DrawList& drawList, int x, int y) {
    Raster raster;
    rasterize(drawList, 1, raster);
    return Color::fromRgb(raster.pixels[(static_cast<std::size_t>(y) * raster.width) + x]);
}

} // namespace

TEST_CASE("a header is painted under the marks, and a selection as a tint over them") {
    DrawList drawList = makeBandDrawList(GENERATE("light", "dark"));
    Scene& scene = drawList.scene;
    scene.guides.push_back({Guide::Kind::Header, scene.addPath({{0, 30}, {400, 30}, {400, 70}, {0, 70}})});
    scene.guides.push_back({Guide::Kind::Selection, scene.addPath({{250, 0}, {350, 0}, {350, 100}, {250, 100}})});
    CHECK(readPixel(drawList, 50, 50) == drawList.theme->header);
    CHECK(readPixel(drawList, 150, 50) == bandColor);
    const Color tinted = readPixel(drawList, 275, 50);
    CHECK(tinted.blue > bandColor.blue);
    CHECK(tinted.blue < drawList.theme->accent.blue);
}

TEST_CASE("the text of a selection displaces that of the scale") {
    DrawList drawList = makeBandDrawList("light");
    drawList.scene.guides = {{.kind = Guide::Kind::Axis, .text = "10 ms", .textPosition = {380, 10}},
                             {.kind = Guide::Kind::Selection, .text = "2.5 ms", .textPosition = {399, 10}}};
    const std::vector<PlacedLabel> labels = placeLabels(drawList);
    REQUIRE(labels.size() == 1);
    CHECK(labels[0].background == LabelBackground::Accent);
}

TEST_CASE("a badge is painted beside the label of a band") {
    DrawList drawList = makeBandDrawList("light");
    drawList.getLabel = [](const Mark& /*mark*/) { return std::string(100, 'm'); };
    drawList.markStyles[0].addBadge(Badge::Match);
    CHECK(readPixel(drawList, 288, 50) == drawList.theme->match);
    const PlacedLabel label = placeLabels(drawList).at(0);
    CHECK(label.start.x >= 100);
    CHECK(label.start.x + label.text.getWidth() < 281);
}

TEST_CASE("a scene with an unknown counter or a degenerate polygon is invalid") {
    Scene scene;
    scene.marks.push_back({.kind = Mark::Kind::Counter, .counter = 0});
    CHECK_THROWS_WITH(validateScene(scene, Trace()), containsText("counter"));
    scene.marks.clear();
    scene.guides.push_back({Guide::Kind::Header, scene.addPath({{0, 0}, {1, 1}})});
    CHECK_THROWS_WITH(validateScene(scene, Trace()), containsText("polygon"));
}

} // namespace orrery::test

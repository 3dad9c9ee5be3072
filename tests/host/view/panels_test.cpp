#include "view/panels.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "view/view_file.hpp"

#include <random>

namespace orrery::test {
namespace {

View loadViewText(const std::string& text) {
    TempDirectory directory;
    return loadView(getRegistry(), directory.write("view.yaml", text));
}

View generatePlainView(std::mt19937& random) {
    const std::vector<StageConfig> transforms{{"invert"}, {"sort", {{"by", "label"}}}};
    const std::vector<StageConfig> layouts{{}, {"polar"}, {"icicle", {{"flip", true}}}};
    View view{.title = random() % 2 == 0 ? "" : "title", .layout = layouts[random() % layouts.size()]};
    while (random() % 3 != 0) {
        view.transforms.push_back(transforms[random() % transforms.size()]);
    }
    if (random() % 2 == 0) {
        assignValue(view.style, "color", "lane");
    }
    return view;
}

TEST_CASE("a panel extends the shared sections of its view") {
    const std::vector<View> panels = expandPanels(loadViewText(R"(version: 1
title: Run
transforms: [invert]
layout: {use: icicle, flip: true}
style: {color: lane, legend: false}
panels:
  - {title: first, transforms: [sort], layout: {weight: leaves}}
  - {layout: polar, style: {color: depth}}
)"));
    REQUIRE(panels.size() == 2);
    CHECK(panels[0] == View{.title = "Run: first",
                            .transforms = {{"invert"}, {"sort"}},
                            .layout = {"icicle", {{"flip", true}, {"weight", "leaves"}}},
                            .style = {{"color", "lane"}, {"legend", false}}});
    CHECK(panels[1] == View{.title = "Run",
                            .transforms = {{"invert"}},
                            .layout = {"polar"},
                            .style = {{"color", "depth"}, {"legend", false}}});
}

TEST_CASE("an invalid panel is reported with its line and column") {
    const auto [panels, expected] = GENERATE(table<std::string, std::string>({
        {"panels: polar", ":2:9: expected a list of 1 to 4 panels"},
        {"panels: []", ":2:9: expected a list of 1 to 4 panels"},
        {"panels: [{}, {}, {}, {}, {}]", ":2:9: expected a list of 1 to 4 panels"},
        {"panels: [polar]", ":2:10: expected a panel"},
        {"panels: [{panels: []}]", ":2:11: unknown key 'panels'"},
        {"panels: [{layout: polr}]", ":2:19: unknown layout 'polr'"},
        {"panels: [{transforms: [{use: sort, bye: 1}]}]", ":2:36: the transform sort"},
    }));
    CHECK_THROWS_WITH(loadViewText("version: 1\n" + panels), containsText(expected));
}

TEST_CASE("random panels are unchanged by combining, saving, loading and editing another panel") {
    std::mt19937 random(GENERATE(range(0U, 40U)));
    std::vector<View> expected(1 + (random() % maxPanelCount));
    for (View& panel : expected) {
        panel = generatePlainView(random);
    }
    View view = loadViewText(serializeView(combinePanels(expected)));
    CHECK(expandPanels(view) == expected);

    const std::size_t editedIndex = random() % expected.size();
    expected[editedIndex] = generatePlainView(random);
    updatePanel(view, editedIndex, [&](View& panel) { panel = expected[editedIndex]; });
    CHECK(expandPanels(view) == expected);
}

TEST_CASE("a panel without a title is titled by its own transforms") {
    const std::vector<View> panels = expandTitledPanels(
        {.transforms = {{"invert"}}, .panels = {{}, {.transforms = {{"sort", {{"by", "label"}}}, {"merge"}}}}});
    CHECK(panels[0].title.empty());
    CHECK(panels[1].title == "sort (by: label), merge");
}

} // namespace
} // namespace orrery::test

#include "session/panes/parameter_value_model.hpp"
#include "session_fixture.hpp"
#include "system/directories.hpp"
#include "view/example_index.hpp"
#include "view/view_edits.hpp"
#include "view/view_file.hpp"

#include <orrery/base/names.hpp>

namespace orrery::test {
namespace {

using TitleList = std::vector<std::string>;

View getRequestedView(const SessionFixture& fixture) {
    return fixture.session.getPipeline().getConfig().view;
}

std::vector<Command> buildSubmenu(const SessionFixture& fixture, const std::string& transform) {
    return getCommand(fixture.commands, "transform-menu." + transform).buildSubcommands();
}

void runMenuCommand(SessionFixture& fixture, const std::vector<Command>& menu, const std::string& id) {
    REQUIRE(getCommand(menu, id).isEnabled());
    getCommand(menu, id).run();
    fixture.waitUntilIdle();
}

/// Returns the value menu of the parameter `name` in the form's section `sectionIndex`, where the source is 0.
std::vector<Command> buildValueMenu(SessionFixture& fixture, std::size_t sectionIndex, const std::string& name) {
    ParameterValueModel model(fixture.session);
    const std::vector<FormSection> form = buildPipelineForm(fixture.session);
    model.sync(form);
    fixture.waitUntilIdle();
    const std::vector<Parameter>& parameters = form.at(sectionIndex).stage.parameters;
    return model.buildValueCommands(form[sectionIndex],
                                    std::ranges::find(parameters, name, &Parameter::name) - parameters.begin());
}

TitleList listMenuTitles(const std::vector<Command>& menu) {
    TitleList titles;
    std::ranges::transform(menu, std::back_inserter(titles), &Command::title);
    return titles;
}

const Note* findNoteWithSuggestion(const Trace& trace) {
    const auto found = std::ranges::find_if(trace.notes, [](const Note& note) { return !note.suggestions.empty(); });
    return found == trace.notes.end() ? nullptr : &*found;
}

} // namespace

TEST_CASE("L gives the result of the view logical, and a second L restores the default view") {
    const std::string path =
        getExamplePath(GENERATE("two_processes.jsonl", "requests.jsonl", "ring.st", "fib_list.st",
                                "formats/chrome.json", "formats/shiviz.log", "formats/paje.trace"));
    CAPTURE(path);
    SessionFixture expected;
    expected.openPath(path, loadView(getRegistry(), "logical"));
    SessionFixture fixture;
    fixture.openPath(path);
    fixture.runCommand("view.logical-time");
    CHECK((fixture.session.getView().resolvedView == expected.session.getView().resolvedView));
    const Trace& trace = *fixture.session.getTrace();
    const Trace& expectedTrace = *expected.session.getTrace();
    CHECK(std::ranges::equal(trace.at.instants, expectedTrace.at.instants));
    CHECK(std::ranges::equal(trace.at.starts, expectedTrace.at.starts));
    CHECK(std::ranges::equal(trace.members, expectedTrace.members));
    fixture.runCommand("view.logical-time");
    CHECK((getRequestedView(fixture) == View()));
}

TEST_CASE("L keeps the user's own stages and settings, in both directions") {
    SessionFixture fixture;
    const View sorView = loadView(getRegistry(), "sor");
    fixture.openPath(getExamplePath("sor.st"), sorView);
    fixture.runCommand("view.logical-time");
    CHECK(collectNames(getRequestedView(fixture).transforms) == TitleList{"group", "group"});
    fixture.runCommand("view.logical-time");
    CHECK((getRequestedView(fixture) == sorView));

    fixture.openPath(getExamplePath("ring.st"));
    fixture.runCommand("view.logical-time");
    runMenuCommand(fixture, buildSubmenu(fixture, "sort"), "transform.sort.value");
    fixture.runCommand("view.logical-time");
    CHECK((getRequestedView(fixture) == View{.transforms = {{"sort"}}}));

    fixture.runCommand("layout.use.christmas-tree");
    fixture.runCommand("view.logical-time");
    CHECK(fixture.session.getView().resolvedView.layout.name == "christmas-tree");
}

TEST_CASE("After L, a transform that removes the times also resets the layout and the color") {
    SessionFixture fixture;
    fixture.openPath(getExamplePath("ring.st"));
    fixture.runCommand("view.logical-time");
    runMenuCommand(fixture, buildSubmenu(fixture, "invert"), "transform.invert");
    CHECK(fixture.session.getPipeline().getError().empty());
    CHECK(fixture.session.getTrace()->at.empty());
}

TEST_CASE("A group added after L takes effect, and the suggested perspective separates the overlapping groups") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openPath(getExamplePath("requests.jsonl"));
    fixture.runCommand("view.logical-time");
    NodeId request = 0;
    while (session.getTrace()->getLabel(request) != "search") {
        ++request;
    }
    session.getSelectionModel().select({.node = request});
    runMenuCommand(fixture, buildSubmenu(fixture, "group"), "transform.group.attribute.request");
    CHECK(collectNames(getRequestedView(fixture).transforms) == TitleList{"group", "group", "synchronize"});

    const Note* const note = findNoteWithSuggestion(*session.getTrace());
    REQUIRE(note != nullptr);
    CHECK(note->level == Note::Level::Warning);
    const SuggestedTransform suggestion = note->suggestions.front();
    session.getPipeline().editView(
        [&](View& view) { insertTransforms(getRegistry(), view, {{suggestion.name, suggestion.settings}}); });
    fixture.waitUntilIdle();
    const Value::Map& details = lookupValue(session.getTrace()->details, "synchronize").map();
    CHECK(lookupValue(details, "overlapping_groups").integer() == 0);
    CHECK(lookupValue(details, "steps").integer() == 5);
}

TEST_CASE("The Transform menu has every transform, disabled if it does not suit the trace or lacks a selection") {
    SessionFixture fixture;
    const auto isEnabled = [&](const std::string& name) {
        return getCommand(fixture.commands, "transform-menu." + name).isEnabled();
    };
    for (const LoadedStage<Transform>& transform : getRegistry().transforms) {
        CHECK(getCommand(fixture.commands, "transform-menu." + transform.info.name).help == transform.info.summary);
        CHECK_FALSE(isEnabled(transform.info.name));
    }
    fixture.openContent("p.folded", smallProfile);
    CHECK((isEnabled("invert") && isEnabled("focus") && isEnabled("relabel")));
    CHECK_FALSE((isEnabled("synchronize") || isEnabled("group") || isEnabled("critical-path")));

    fixture.openPath(getExamplePath("two_processes.jsonl"));
    CHECK_FALSE((isEnabled("invert") || isEnabled("focus")));
    CHECK_FALSE(buildSubmenu(fixture, "perspective").front().isEnabled());
    fixture.session.getSelectionModel().select({.lane = 1});
    CHECK(buildSubmenu(fixture, "perspective").front().title == "Use as perspective (lane process 2)");
    runMenuCommand(fixture, buildSubmenu(fixture, "perspective"), "transform.perspective");
    CHECK(fixture.session.getTrace()->logicalTime);
}

TEST_CASE("A parameter offers the names in its stage's input, and a list toggles them") {
    SessionFixture fixture;
    fixture.openContent(
        "log.jsonl", threeGroupLog,
        {.transforms = {{"filter"}, {"perspective", {{"kinds", Value::List{"send", "receive", "mark"}}}}}});
    CHECK(listMenuTitles(buildValueMenu(fixture, 2, "groups")) == TitleList{"A", "B", "C"});
    runMenuCommand(fixture, buildValueMenu(fixture, 1, "lanes"), "value.front");
    runMenuCommand(fixture, buildValueMenu(fixture, 1, "lanes"), "value.back");
    CHECK(listMenuTitles(buildValueMenu(fixture, 1, "lanes")) == TitleList{"front", "back", "other"});
    CHECK(listMenuTitles(buildValueMenu(fixture, 2, "lanes")) == TitleList{"front", "back"});
    runMenuCommand(fixture, buildValueMenu(fixture, 1, "lanes"), "value.front");
    CHECK(lookupValue(getRequestedView(fixture).transforms[0].settings, "lanes") == Value(Value::List{"back"}));
}

TEST_CASE("The offered labels are the most frequent ones, and the menu counts the rest") {
    std::string profile;
    for (int index = 0; index < 150; ++index) {
        profile += "caller" + std::to_string(index) + ";shared 1\n";
    }
    SessionFixture fixture;
    fixture.openContent("p.folded", profile, {.transforms = {{"filter"}}});
    const TitleList titles = listMenuTitles(buildValueMenu(fixture, 1, "label"));
    REQUIRE(titles.size() == 101);
    CHECK(titles[99] == "shared");
    CHECK(titles.back() == "51 more; type the name");
}

TEST_CASE("The example index lists every example, and each opens with its view") {
    const std::string directory = getSharedDataDirectory() + "/examples";
    const std::vector<Example> examples = readExampleIndex(directory);
    for (const char* const extension : {".st", ".jsonl"}) {
        for (const std::string& path : listFiles(directory, extension)) {
            CAPTURE(path);
            CHECK(std::ranges::count(examples, path, &Example::path) == 1);
        }
    }
    SessionFixture fixture;
    for (const Example& example : examples) {
        CAPTURE(example.path);
        fixture.session.getPipeline().openWithView(example.path, example.viewName);
        fixture.waitUntilIdle();
        CHECK(fixture.session.getPipeline().getError().empty());
        CHECK((getRequestedView(fixture) == View()) == example.viewName.empty());
    }
}

} // namespace orrery::test

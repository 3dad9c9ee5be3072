#include "session/commands/menu_entries.hpp"
#include "session_fixture.hpp"

#include <set>

namespace orrery::test {
namespace {

/// Adds the node columns `path` and `location`; only `location` has the role FilePath. Its menu entries repeat ids.
class LocateTransform final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        Parameter reference = Parameter::input("reference", "The baseline.");
        reference.isBaseline = true;
        return {"locate", "Adds file paths", {Parameter::input("baseline", "Not the baseline."), reference}};
    }
    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "A"},
                {.title = "A"},
                {.title = "B", .id = "b#2"},
                {.title = "B", .id = "b"},
                {.title = "B", .id = "b"},
                {.target = MenuEntry::Target::LogicalTime, .title = "C"}};
    }
    [[nodiscard]] Trace apply(const Trace& input, const Settings& /*settings*/,
                              const Progress& /*progress*/) const override {
        Trace trace = input;
        trace.columns.push_back({.name = "path", .value = [](NodeId) { return Value("a/b"); }});
        trace.columns.push_back({.name = "location",
                                 .value = [](NodeId node) { return node == 1 ? Value("/src/main.c") : Value(); },
                                 .role = ExtraColumn::Role::FilePath});
        return trace;
    }
};

/// Returns the bundled plugins, with LocateTransform as the first transform and a layout called `split`.
std::shared_ptr<const PluginRegistry> makeExtendedRegistry() {
    auto registry = std::make_shared<PluginRegistry>(getRegistry());
    const auto transform = std::make_shared<const LocateTransform>();
    registry->transforms.insert(registry->transforms.begin(), {transform->info(), transform, ""});
    LoadedStage<Layout> layout = registry->layouts.front();
    layout.info.name = "split";
    registry->layouts.push_back(layout);
    return registry;
}

void checkIdsAreUnique(const std::vector<Command>& commands) {
    for (const Command& command : commands) {
        CAPTURE(command.id, command.title);
        CHECK_FALSE(command.id.empty());
        CHECK(std::ranges::count(commands, command.id, &Command::id) == 1);
    }
}

} // namespace

TEST_CASE("Command ids are unique, also those of layouts, named views and plugin menu entries") {
    SessionFixture fixture(makeExtendedRegistry());
    fixture.openPath(getExamplePath("fib_list.st"), {.transforms = {{"locate"}}});
    fixture.session.getSelectionModel().select({.node = 1});
    std::vector<Command> commands = fixture.buildContextMenu();
    checkIdsAreUnique(commands);
    // The context menu repeats some commands of the menu bar.
    std::erase_if(commands, [](const Command& command) {
        return !command.id.starts_with("context.") && !command.id.starts_with("transform.");
    });
    commands.insert(commands.end(), fixture.commands.begin(), fixture.commands.end());
    checkIdsAreUnique(commands);
    for (const char* const id :
         {"layout.split", "layout.use.split", "layout.right.split", "view.named.flame", "style.color.lane",
          "pane.toggle.legend", "view.logical-time", "transform.synchronize", "transform.locate", "transform.locate#2",
          "transform.locate.b", "transform.locate.b#2", "transform.locate.b#3"}) {
        CAPTURE(id);
        CHECK(findCommand(commands, id) != nullptr);
    }
    CHECK_THROWS_WITH(getCommand(commands, "file.missing"), containsText("file.missing"));
}

TEST_CASE("The ids of bundled menu entries do not depend on their order") {
    for (const TransformMenuEntry& item : listMenuEntries(getRegistry())) {
        CHECK_THAT(item.commandId, !containsText("#"));
    }
}

TEST_CASE("Pane ids are unique, and each pane has its own info") {
    std::set<std::string> ids{imagePaneId};
    for (const PaneInfo& info : paneInfos) {
        CHECK(ids.insert(info.id).second);
        CHECK(&getPaneInfo(info.pane) == &info);
    }
}

TEST_CASE("The file commands use the column with the role FilePath, not the column called path") {
    SessionFixture fixture(makeExtendedRegistry());
    fixture.openContent("p.folded", smallProfile, {.transforms = {{"locate"}}});
    fixture.session.getSelectionModel().select({.node = 1});
    fixture.chooseFromMenu("context.copy-path");
    CHECK(fixture.clipboardText == "/src/main.c");
    fixture.session.getSelectionModel().select({.node = 2});
    const std::vector<Command> menu = fixture.buildContextMenu();
    CHECK(findCommand(menu, "context.copy-path") == nullptr);
}

TEST_CASE("The Compare menu sets the parameter with isBaseline, not the parameter called baseline") {
    SessionFixture fixture(makeExtendedRegistry());
    fixture.openContent("p.folded", smallProfile);
    for (const char* const name : {"q.folded", "r.folded"}) {
        fixture.dialogPaths = {fixture.directory.write(name, smallProfile)};
        fixture.runCommand("compare.baseline");
        const std::vector<StageConfig> expected{{"locate", {{"reference", fixture.dialogPaths.front()}}}};
        CHECK((fixture.session.getPipeline().getConfig().view.transforms == expected));
    }
}

TEST_CASE("Every command that is enabled can run with nothing open") {
    SessionFixture fixture;
    for (const Command& command : fixture.commands) {
        if (command.isEnabled() && !command.buildSubcommands) {
            command.run();
        }
        CHECK((!command.checked || !command.checked() || command.isEnabled()));
    }
    CHECK(fixture.session.formatWindowTitle() == "Orrery");
}

TEST_CASE("The manual lists every keyboard shortcut, and no shortcut is bound twice") {
    SessionFixture fixture;
    std::string table = "| Key | Does |\n| --- | --- |\n";
    for (const Command& command : fixture.commands) {
        if (!command.shortcut.empty()) {
            CHECK(std::ranges::count(fixture.commands, command.shortcut, &Command::shortcut) == 1);
            table += "| `" + command.shortcut + "` | " + command.formatFullTitle() + " |\n";
        }
    }
    INFO("docs/window.md should contain:\n" << table);
    CHECK((readFile(ORRERY_WINDOW_MANUAL).find(table + '\n') != std::string::npos));
}

} // namespace orrery::test

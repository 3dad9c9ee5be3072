#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

namespace orrery::test {
namespace {

/// Runs `command` on examples/two_processes.jsonl.
ProcessResult runOnTwoProcesses(const std::string& command, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {command, getExamplePath("two_processes.jsonl")});
    return runOrrery(flags);
}

std::string renderTwoProcesses(std::vector<std::string> flags, const std::string& fileName = "image.png") {
    const TempDirectory directory;
    flags.insert(flags.end(), {"--size", "480x420", "-o", directory.getPath(fileName)});
    const ProcessResult result = runOnTwoProcesses("render", flags);
    INFO(result.err);
    REQUIRE(result.exitStatus == 0);
    return directory.read(fileName);
}

TEST_CASE("render draws the second panel in each image format") {
    const std::string fileName = GENERATE("image.png", "image.svg", "image.pdf", "image.gif");
    const std::string image = renderTwoProcesses({"--view", "two-processes"}, fileName);
    CHECK(image.size() !=
          renderTwoProcesses({"--view", "two-processes", "--set", "panel2.style.title=false"}, fileName).size());
}

TEST_CASE("--set applies to each panel that has the setting, or to the named panel") {
    TempDirectory directory;
    const std::string viewPath = directory.write("v.yaml", R"(version: 1
panels:
  - {layout: topology}
  - {title: T, layout: timeline, transforms: [{use: perspective, lanes: [process 1], conflicts: move}, synchronize]}
)");
    const auto render = [&](const std::string& setting) {
        return renderTwoProcesses({"--view", viewPath, "--set", setting});
    };
    CHECK((render("perspective.lanes=process 2") == render("panel2.perspective.lanes=process 2")));
    CHECK((render("perspective.lanes=process 2") != render("perspective.lanes=process 1")));
    CHECK((render("layout.mode=rows") == render("panel2.layout.mode=rows")));
    CHECK((render("style.legend=false") != render("panel2.style.legend=false")));

    const auto [setting, expected] = GENERATE(table<std::string, std::string>({
        {"panel3.layout.mode=rows", "unknown panel 'panel3'"},
        {"panel1.perspective.lanes=a", "not in use"},
        {"layout.missing=1", "'missing'"},
    }));
    const ProcessResult result = runOnTwoProcesses("stats", {"--view", viewPath, "--set", setting});
    CHECK(result.exitStatus == 2);
    CHECK_THAT(result.err, containsText(expected));
}

TEST_CASE("stats, export and convert use the first panel, and say so") {
    const auto [command, flags] = GENERATE(table<std::string, std::vector<std::string>>({
        {"stats", {"--view"}},
        {"export", {"--table", "events", "--view"}},
        {"convert", {"-o", "-", "--view"}},
    }));
    std::vector<std::string> viewFlags = flags;
    viewFlags.emplace_back("two-processes");
    const ProcessResult result = runOnTwoProcesses(command, viewFlags);
    viewFlags.back() = "process-1";
    CHECK(result.exitStatus == 0);
    CHECK(result.out == runOnTwoProcesses(command, viewFlags).out);
    CHECK_THAT(result.err, containsText("The view has 2 panels. This command uses the first"));
}

TEST_CASE("render does not overwrite the baseline of a panel") {
    TempDirectory directory;
    directory.write("p.folded", "main 2\n");
    directory.write("baseline.svg", "main 1\n");
    directory.write("v.yaml", "version: 1\npanels: [{}, {transforms: [{use: compare, baseline: baseline.svg}]}]\n");
    CHECK(runShell(directory.getPath(), "orrery render p.folded --view v.yaml -o baseline.svg").exitStatus != 0);
    CHECK(directory.read("baseline.svg") == "main 1\n");
}

} // namespace
} // namespace orrery::test

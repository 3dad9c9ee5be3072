#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

#include "system/directories.hpp"
#include "system/text_lines.hpp"

#include <filesystem>
#include <map>

namespace orrery::test {
namespace {

/// Returns the path of an example to which the view `name` applies.
std::string getViewInput(const std::string& name) {
    const std::map<std::string, std::string> examples{{"process-1", "two_processes.jsonl"},
                                                      {"process-2", "two_processes.jsonl"},
                                                      {"sor", "sor.st"},
                                                      {"filesystem", "formats"},
                                                      {"otf2", "formats/traces.otf2"}};
    if (examples.contains(name)) {
        return getExamplePath(examples.at(name));
    }
    for (const auto& entry : std::filesystem::directory_iterator(getExamplePath("formats"))) {
        if (entry.path().stem() == name) {
            return entry.path();
        }
    }
    return getExamplePath("requests.jsonl");
}

} // namespace

TEST_CASE("each released view renders an example") {
    const std::vector<std::string> views = listFiles(getDataPath("released/") + GENERATE("views", "defaults"), ".yaml");
    REQUIRE_FALSE(views.empty());
    const TempDirectory directory;
    for (const std::string& view : views) {
        const ProcessResult result = runOrrery({"render", getViewInput(std::filesystem::path(view).stem()), "--view",
                                                view, "--size", "400x300", "-o", directory.getPath("image.png")});
        CAPTURE(view, result.err);
        CHECK(result.exitStatus == 0);
    }
}

TEST_CASE("each released event log has the tables that the release exported") {
    const std::string log = getDataPath("released/logs/") + GENERATE("plain", "perspective", "comparison", "directory");
    const std::vector<std::string> tables = listFiles(log, ".csv");
    REQUIRE_FALSE(tables.empty());
    for (const std::string& table : tables) {
        const ProcessResult result =
            runOrrery({"export", log + ".jsonl", "--table", std::filesystem::path(table).stem()});
        CAPTURE(table, result.err);
        const std::string released = readFile(table);
        const std::vector<std::string_view> expectedLines = splitLines(released);
        const std::vector<std::string_view> lines = splitLines(result.out);
        REQUIRE(lines.size() == expectedLines.size());
        for (std::size_t line = 0; line < lines.size(); ++line) {
            // A table may have gained columns after the released ones.
            const std::string expected = std::string(expectedLines[line]) + ',';
            CHECK((std::string(lines[line]) + ',').substr(0, expected.size()) == expected);
        }
    }
}

} // namespace orrery::test

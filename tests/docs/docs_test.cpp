#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"
#include "system/directories.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace orrery::test {
namespace {

using Strings = std::vector<std::string>;

std::string getSourcePath(const std::string& name) {
    return ORRERY_SOURCE "/" + name;
}

Strings listPages() {
    Strings paths = listFiles(getSourcePath("docs"), ".md");
    paths.push_back(getSourcePath("README.md"));
    return paths;
}

/// Returns each substring of `text` that follows `prefix`, up to the next character in `terminators`.
Strings extractSubstrings(const std::string& text, const std::string& prefix, const char* terminators) {
    Strings substrings;
    for (std::size_t offset = text.find(prefix); offset != std::string::npos; offset = text.find(prefix, offset)) {
        offset += prefix.size();
        substrings.push_back(text.substr(offset, text.find_first_of(terminators, offset) - offset));
    }
    return substrings;
}

/// Returns the lines of `page` that run an orrery command on a bundled example.
std::string extractExampleCommands(const std::string& page) {
    std::string script;
    std::istringstream lines(page);
    for (std::string line; std::getline(lines, line);) {
        line.erase(0, line.find_first_not_of(' '));
        const bool opensWindow = line.starts_with("orrery examples/");
        if (script.ends_with("\\\n") || (line.starts_with("orrery ") && line.find(" examples/") != std::string::npos)) {
            script += (opensWindow ? "orrery stats" + line.substr(line.find(' ')) : line) + '\n';
        }
    }
    return script;
}

} // namespace

TEST_CASE("the reference is what `orrery plugins --markdown` prints") {
    const TempDirectory home;
    CHECK(readFile(getSourcePath("docs/reference.md")) ==
          runShell(home.getPath(), "XDG_DATA_HOME=$PWD XDG_CONFIG_HOME=$PWD orrery plugins --markdown").out);
}

TEST_CASE("the tutorials show the starters, which the build compiles") {
    const std::string kind = GENERATE("format", "transform", "layout");
    CHECK_THAT(readFile(getSourcePath("docs/plugins.md")),
               containsText(readFile(getSourcePath("sdk/starter/" + kind + "/plugin.cpp"))));
}

TEST_CASE("the manual and the man page name every flag") {
    const std::string command = GENERATE("render", "stats", "export", "convert", "plugins");
    std::string manPage = readFile(getSourcePath("packaging/orrery.1"));
    std::erase(manPage, '\\');
    const std::string manual = readFile(getSourcePath("docs/command-line.md"));
    for (const std::string& flag : extractSubstrings(runOrrery({command, "--help"}).out, "  --", " ")) {
        CHECK_THAT(manPage, containsText("--" + flag));
        CHECK_THAT(manual, containsText("--" + flag));
    }
}

TEST_CASE("every link target exists, and the README lists every page") {
    const std::string readme = readFile(getSourcePath("README.md"));
    for (const std::filesystem::path page : listPages()) {
        for (const std::string& link : extractSubstrings(readFile(page), "](", "#)")) {
            const bool isLambda = link.find(' ') != std::string::npos;
            CAPTURE(page, link);
            CHECK((isLambda || exists(page.parent_path() / link)));
        }
        if (page.filename() != "README.md") {
            CHECK_THAT(readme, containsText("(docs/" + page.filename().string() + ')'));
        }
    }
}

TEST_CASE("every link and image of the HTML manual refers to a local file, and to an anchor in it") {
    const std::string directory = getInstallPrefix() + "/share/doc/orrery";
    Strings pages = listFiles(directory + "/docs", ".html");
    pages.push_back(directory + "/README.html");
    CHECK(pages.size() == listPages().size());
    for (const std::filesystem::path page : pages) {
        for (const char* const prefix : {"href=\"", "src=\""}) {
            for (const std::string& link : extractSubstrings(readFile(page), prefix, "\"")) {
                CAPTURE(page, link);
                const std::size_t hashIndex = link.find('#');
                const std::filesystem::path target =
                    hashIndex == 0 ? page : page.parent_path() / link.substr(0, hashIndex);
                REQUIRE(exists(target));
                CHECK((hashIndex == std::string::npos ||
                       readFile(target).find("id=\"" + link.substr(hashIndex + 1) + '"') != std::string::npos));
            }
        }
    }
}

TEST_CASE("the manual's commands on the examples succeed") {
    std::size_t commandCount = 0;
    for (const std::string& page : listPages()) {
        const TempDirectory directory;
        std::filesystem::create_directory_symlink(getSourcePath("examples"), directory.getPath("examples"));
        const std::string script = extractExampleCommands(readFile(page));
        const ProcessResult result = runShell(directory.getPath(), "set -ex\n" + script);
        CAPTURE(page, result.err);
        CHECK(result.exitStatus == 0);
        commandCount += std::ranges::count(script, '\n');
    }
    CHECK(commandCount > 20);
}

} // namespace orrery::test

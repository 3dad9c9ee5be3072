#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "compose/frame_composer.hpp"
#include "compose/search.hpp"

#include <orrery/base/progress.hpp>

namespace orrery::test {
namespace {

SearchMatches searchText(const Trace& trace, std::string_view query) {
    return searchTrace(FrameComposer(getRegistry(), trace, {.layout = {"icicle"}}, {}), query, SearchMode::Text, {});
}

} // namespace

TEST_CASE("search matches the keys and values of arguments") {
    const Trace trace = loadContent(R"([
{"ph":"X","name":"fetch","pid":1,"tid":1,"ts":0,"dur":5,"args":{"url":"https://example.org/App.js"}},
{"ph":"X","name":"run app.js","pid":1,"tid":1,"ts":5,"dur":5,"args":{"status":404}},
{"ph":"i","name":"retry","pid":1,"tid":1,"ts":6,"args":{"status":503}}])");
    const auto listLabels = [&](std::string_view query) {
        std::string labels;
        const SearchMatches matches = searchText(trace, query);
        for (const NodeId node : matches.nodes) {
            labels += std::string(trace.getLabel(node)) + ';';
        }
        for (const EventId event : matches.events) {
            labels += std::string(trace.getEventLabel(event)) + ';';
        }
        return labels;
    };
    CHECK(listLabels("app.js") == "fetch;run app.js;");
    CHECK(listLabels("404") == "run app.js;");
    CHECK(listLabels("503") == "retry;");
    CHECK(listLabels("status") == "run app.js;retry;");
}

TEST_CASE("the total of the matches counts nested ones once") {
    const Trace trace =
        loadContent("main;a;walk;walk 30\nmain;a;walk 10\nmain;a 40\nmain;walk 20\nmain 100\n", "folded");
    const Column<NodeId> nodes = searchText(trace, "walk").nodes;
    CHECK(nodes.size() == 3);
    CHECK(formatMatchTotal(trace, 0, nodes.span()) == "60 samples (30%)");
    CHECK(formatMatchTotal(trace, findNodeByLabel(trace, "a"), nodes.span()) == "40 samples (50%)");
    CHECK(formatMatchTotal(trace, 0, {}).empty());

    const Trace forest = loadContent("parse 30\nprint 10\n", "folded");
    const std::vector<NodeId> rootAndLeaf{0, findNodeByLabel(forest, "print")};
    CHECK(formatMatchTotal(forest, 0, rootAndLeaf) == "10 samples (25%)");
}

} // namespace orrery::test

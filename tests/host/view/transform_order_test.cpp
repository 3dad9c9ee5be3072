#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/run.hpp"
#include "view/view_edits.hpp"

#include <orrery/base/names.hpp>

#include <random>

namespace orrery::test {
namespace {

using TransformNames = std::vector<std::string>;

std::vector<StageConfig> makeStages(const TransformNames& names) {
    std::vector<StageConfig> stages;
    for (const std::string& name : names) {
        stages.push_back({name});
    }
    return stages;
}

TransformNames insertNames(const TransformNames& existing, const TransformNames& added) {
    View view{.transforms = makeStages(existing)};
    insertTransforms(getRegistry(), view, makeStages(added));
    return collectNames(view.transforms);
}

} // namespace

TEST_CASE("An added transform precedes its dependents, and added transforms keep their order") {
    CHECK(insertNames({"synchronize", "sort"}, {"group"}) == TransformNames{"group", "synchronize", "sort"});
    CHECK(insertNames({"synchronize"}, {"sort"}) == TransformNames{"synchronize", "sort"});
    CHECK(insertNames({"perspective", "synchronize"}, {"relabel", "group", "sort"}) ==
          TransformNames{"relabel", "group", "perspective", "synchronize", "sort"});
    CHECK(insertNames({"perspective", "group", "synchronize"}, {"group"}) ==
          TransformNames{"perspective", "group", "group", "synchronize"});
    CHECK(insertNames({}, {"synchronize", "group"}) == TransformNames{"synchronize", "group"});
    CHECK(insertNames({"synchronize"}, {"group", "synchronize"}) ==
          TransformNames{"synchronize", "group", "synchronize"});
}

TEST_CASE("No sequence of single insertions gives an order warning") {
    const TransformNames names{"group", "perspective", "synchronize", "sort"};
    std::mt19937 random(14);
    for (int iteration = 0; iteration < 200; ++iteration) {
        View view;
        for (int stageCount = 0; stageCount < 6; ++stageCount) {
            insertTransforms(getRegistry(), view, {{names[random() % names.size()]}});
            CAPTURE(collectNames(view.transforms));
            REQUIRE(listOrderWarnings(getRegistry(), view.transforms).empty());
        }
    }
}

TEST_CASE("--transform group takes effect in a view, and an explicit order without effect warns once") {
    const auto exportEvents = [](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"export", getExamplePath("requests.jsonl"), "--table", "events", "--set",
                                             "group.by=attribute", "--set", "group.key=request"});
        return runOrrery(arguments);
    };
    const ProcessResult expected = exportEvents({"--transform", "group", "--transform", "synchronize"});
    REQUIRE(expected.exitStatus == 0);
    const ProcessResult inserted = exportEvents({"--view", "logical", "--transform", "group"});
    CHECK(inserted.out == expected.out);
    CHECK(inserted.err == expected.err);

    const ProcessResult reversed =
        exportEvents({"--transform", "synchronize", "--transform", "group", "--transform", "sort"});
    CHECK(reversed.out != expected.out);
    CHECK_THAT(reversed.err, containsText("group has no effect on synchronize"));
    CHECK(std::ranges::count(reversed.err, '\n') == 1);
    CHECK(exportEvents({"--transform", "synchronize", "--transform", "group", "--transform", "synchronize"}).err ==
          expected.err);
}

TEST_CASE("sort orders siblings by a numeric attribute, descending") {
    const ProcessResult result =
        runOrrery({"export", "-", "--table", "nodes", "--transform", "sort", "--set", "sort.by=size"},
                  R"([{"ph":"X","name":"small","ts":0,"dur":1,"args":{"size":9}},
            {"ph":"X","name":"large","ts":2,"dur":1,"args":{"size":10}}])");
    REQUIRE(result.exitStatus == 0);
    CHECK(result.out.find("large") < result.out.find("small"));
}

} // namespace orrery::test

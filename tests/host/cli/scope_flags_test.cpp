#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"
#include "support/scope_inputs.hpp"

namespace orrery::test {
namespace {

/// Runs shell commands in a directory with the inputs trace.json and profile.json.
class ScopeFlagsFixture {
public:
    ScopeFlagsFixture() {
        directory.write("trace.json", twoThreadTrace);
        directory.write("profile.json", timedProfile);
    }

    [[nodiscard]] std::string captureScriptOutput(const std::string& script) const {
        const ProcessResult result = runShell(directory.getPath(), "set -e -o pipefail; " + script);
        INFO(result.err);
        REQUIRE(result.exitStatus == 0);
        return result.out;
    }

    /// Returns the columns `label` and `own` of the table `labels`: "a,2 b,1 ".
    [[nodiscard]] std::string exportSelfValues(const std::string& arguments) const {
        return captureScriptOutput("orrery export --table labels " + arguments +
                                   " | tail -n +2 | cut -d, -f1,3 | sort | tr '\\n' ' '");
    }

    TempDirectory directory;
};

TEST_CASE_METHOD(ScopeFlagsFixture, "a scope gives the same values with and without transforms that drop times") {
    const std::string view = GENERATE("", " --view flame", " --transform merge", " --transform sort");
    CAPTURE(view);
    CHECK(exportSelfValues("trace.json --from 35us --to 50us" + view) == "inner,5000 job,15000 task,10000 ");
    CHECK(exportSelfValues("trace.json --from +35us --to +50us --lanes main" + view) == "inner,5000 task,10000 ");
    CHECK(exportSelfValues("profile.json --from 1030us --to 1051us" + view) == "parse,1 sort,2 ");
}

TEST_CASE_METHOD(ScopeFlagsFixture, "a bottom-up tree is that of the scope") {
    CHECK_THAT(captureScriptOutput("orrery stats --json trace.json --view bottom-up --from 35us --to 50us"),
               containsText(R"("total":30000,)"));
    CHECK_THAT(captureScriptOutput("orrery export --table nodes profile.json --view bottom-up --from 1030us"),
               containsText("\n1,0,sort,1,2,"));
}

TEST_CASE_METHOD(ScopeFlagsFixture, "filter.from and filter.to clip like the flags") {
    CHECK(exportSelfValues("trace.json --transform filter --set filter.from=35us --set filter.to=50us") ==
          "inner,5000 job,15000 task,10000 ");
    CHECK(exportSelfValues("profile.json --transform filter --set filter.to=1030us") == "parse,2 ");
}

TEST_CASE_METHOD(ScopeFlagsFixture, "a scope applies to the baseline too, even if its clock differs") {
    const std::string baseline = GENERATE("profile.json", "later.json");
    CHECK_THAT(captureScriptOutput("sed 's/:1000,/:9000,/; s/:1060,/:9060,/' profile.json >later.json; "
                                   "orrery stats profile.json --from 1030us --to 1045us --baseline " +
                                   baseline),
               containsText("The total went from 2 samples to 2 samples."));
}

TEST_CASE_METHOD(ScopeFlagsFixture, "relabel applies to both inputs of a comparison") {
    directory.write("old.folded", "main:1;parse:5 3\nmain:1;parse:6 4\n");
    directory.write("new.folded", "main:2;parse:7 9\n");
    CHECK_THAT(captureScriptOutput("orrery stats --json new.folded --baseline old.folded --transform relabel "
                                   "--set 'relabel.pattern=:\\d+'"),
               containsText(R"("removed_nodes":0)"));
}

TEST_CASE_METHOD(ScopeFlagsFixture, "node ids are those of the whole trace") {
    const std::string id =
        captureScriptOutput("orrery export trace.json --table nodes | grep ,late, | cut -d, -f1 | tr -d '\\n'");
    CHECK_THAT(captureScriptOutput("orrery export trace.json --table nodes --from 85us | grep ,late,"),
               Catch::Matchers::StartsWith(id + ','));
    CHECK_THAT(
        captureScriptOutput("orrery export trace.json --table marks --from 85us --select " + id + " | grep true"),
        Catch::Matchers::StartsWith(id + ','));
    CHECK(exportSelfValues("trace.json --root " + id) == "late,10000 ");
}

TEST_CASE_METHOD(ScopeFlagsFixture, "stats describes the scope") {
    const std::string json = captureScriptOutput("orrery stats --json trace.json --from 35us --to 50us --lanes main");
    CHECK_THAT(json, containsText(R"("items":2,)"));
    CHECK_THAT(json, containsText(R"("total":15000,)"));
    CHECK_THAT(json, containsText("Scope: 35.0 µs to 50.0 µs (15 µs), 1 lane."));
    CHECK_THAT(captureScriptOutput("orrery stats --json profile.json --to 1030us"), containsText(R"("samples":2)"));
}

TEST_CASE_METHOD(ScopeFlagsFixture, "convert writes nothing outside the scope") {
    const std::string log = captureScriptOutput("orrery convert trace.json --from 35us --to 50us --lanes main -o -");
    for (const char* text : {"early", "late", "job", "worker", "80000"}) {
        CHECK_THAT(log, !containsText(text));
    }
    directory.write("scope.jsonl", log);
    CHECK(exportSelfValues("scope.jsonl") == "inner,5000 task,10000 ");
    CHECK_THAT(captureScriptOutput("orrery convert profile.json --to 1030us -o -"), !containsText("sort"));
}

TEST_CASE_METHOD(ScopeFlagsFixture, "a profile with timed samples has a timeline") {
    CHECK(captureScriptOutput("orrery export profile.json --layout timeline --table marks --from 1040us | "
                              "cut -d, -f1 | grep -x '[12]'") == "2\n");
}

TEST_CASE_METHOD(ScopeFlagsFixture, "an invalid scope is reported with its flag") {
    directory.write("stacks.folded", "main 1\n");
    const auto [arguments, message] = GENERATE(table<std::string, std::string>(
        {{"trace.json --from 5us --to 5us", "--from 5us equals --to 5us, so the range is empty"},
         {"trace.json --from 6us --to 5us", "--from 6us is later than --to 5us"},
         {"trace.json --from 1s", "--from 1s is after the end of trace.json, which runs from 0 ns to 100000 ns"},
         {"trace.json --to 0", "--to 0 is not after the start"},
         {"trace.json --to soon", "--to: 'soon' is not a valid time"},
         {"trace.json --lanes '('", "--lanes: "},
         {"trace.json --lanes absent --view flame", "--lanes 'absent' matches no lane"},
         {"trace.json --root 99", "--root 99: there is no such node"},
         {"stacks.folded --from 1", "--from cannot be used, because stacks.folded has no times"}}));
    const ProcessResult result = runShell(directory.getPath(), "orrery stats " + arguments);
    CHECK(result.exitStatus == 2);
    CHECK_THAT(result.err, containsText(message));
}

} // namespace
} // namespace orrery::test

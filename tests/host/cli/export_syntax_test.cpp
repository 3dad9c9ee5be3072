#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

#include <algorithm>

namespace orrery::test {
namespace {

constexpr std::string_view exportedStacks = "a,b 3\nc 1\n";

ProcessResult exportLabels(const std::vector<std::string>& flags, const std::string& table = "labels") {
    std::vector<std::string> arguments{"export", "-", "--format", "folded", "--table", table};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return runOrrery(arguments, exportedStacks);
}

} // namespace

TEST_CASE("the extension of export's output selects the syntax") {
    const std::string firstObject =
        R"({"label":"a,b","nodes":1,"own":3,"total":3,"mean":3,"median":3,"p95":3,"max":3})";
    const std::string secondObject = R"({"label":"c","nodes":1,"own":1,"total":1,"mean":1,"median":1,"p95":1,"max":1})";
    const std::string jsonLines = firstObject + '\n' + secondObject + '\n';
    const std::string jsonArray = "[\n" + firstObject + ",\n" + secondObject + "\n]\n";
    const std::string csv = "label,nodes,own,total,mean,median,p95,max\n\"a,b\",1,3,3,3,3,3,3\nc,1,1,1,1,1,1,1\n";
    const TempDirectory directory;
    const auto exportTo = [&](const char* name, std::vector<std::string> flags = {}) {
        flags.insert(flags.end(), {"-o", directory.getPath(name)});
        REQUIRE(exportLabels(flags).exitStatus == 0);
        return directory.read(name);
    };
    CHECK(exportTo("x.json") == jsonArray);
    CHECK(exportTo("x.JSON", {"--json"}) == jsonArray);
    CHECK(exportTo("x.jsonl") == jsonLines);
    CHECK(exportTo("x.ndjson") == jsonLines);
    CHECK(exportTo("x.txt", {"--json"}) == jsonLines);
    CHECK(exportLabels({"--json"}).out == jsonLines);
    CHECK(exportTo("x.csv") == csv);
    CHECK(exportTo("x") == csv);
    CHECK(exportTo("x.tsv") ==
          "label\tnodes\town\ttotal\tmean\tmedian\tp95\tmax\n\"a,b\"\t1\t3\t3\t3\t3\t3\t3\nc\t1\t1\t1\t1\t1\t1\t1\n");

    REQUIRE(exportLabels({"-o", directory.getPath("empty.json")}, "messages").exitStatus == 0);
    CHECK(directory.read("empty.json") == "[\n]\n");
}

TEST_CASE("export rejects an extension that contradicts --json or that it cannot write") {
    const TempDirectory directory;
    const ProcessResult contradiction = exportLabels({"--json", "-o", directory.getPath(GENERATE("x.csv", "x.tsv"))});
    CHECK(contradiction.exitStatus == 2);
    CHECK_THAT(contradiction.err, containsText("--json contradicts"));
    const ProcessResult unsupported = exportLabels({"-o", directory.getPath("x.csv.gz")});
    CHECK(unsupported.exitStatus == 2);
    CHECK_THAT(unsupported.err, containsText("does not write .gz"));
    CHECK(directory.listNames().empty());
}

TEST_CASE("a table without columns does not crash the command line") {
    const std::string path = getDataPath("faults/table-without-columns.jsonl");
    // The reader may drop or reject the table; a signal gives a status above 128.
    CHECK(runOrrery({"stats", path}).exitStatus <= 1);
    CHECK(runOrrery({"stats", "--json", path}).exitStatus <= 1);
    CHECK(runOrrery({"export", path, "--table", "t"}).exitStatus <= 2);
}

} // namespace orrery::test

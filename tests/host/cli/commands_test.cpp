#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fixtures.hpp"
#include "support/run.hpp"

#include <sstream>

namespace orrery::test {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view sampleStacks = "main;parse 30\nmain;parse;parse 10\nmain;draw 5\n";

// The lines are not in order of time. The worker is suspended from 2 ms to 6 ms.
constexpr std::string_view sampleEventLog = R"({"orrery":1,"unit":"us"}
{"id":"e","lane":"b","time":6000,"kind":"receive","message":"m","node":2,"group":["A",["B","inner"]]}
{"id":"f","lane":"b","time":6000,"kind":"resume","node":2}
{"id":"a","lane":"a","time":1000,"kind":"spawn","node":1,"label":"main"}
{"id":"b","lane":"b","time":1500,"kind":"spawn","node":2,"parent":1,"label":"worker"}
{"id":"c","lane":"b","time":2000,"kind":"suspend","node":2}
{"id":"d","lane":"a","time":5000,"kind":"send","message":"m","node":1,"group":"A"}
{"id":"g","lane":"a","time":9000,"kind":"end","node":1}
)";

/// Runs `command` with `input` as standard input, requires exit status 0, and returns the standard output.
std::string captureOutput(const std::string& command, std::string_view input, Arguments flags = {}) {
    flags.insert(flags.begin(), {command, "-", "--plugin-dir", getFixtureDirectory("valid")});
    const ProcessResult result = runOrrery(flags, input);
    INFO(result.err);
    REQUIRE(result.exitStatus == 0);
    return result.out;
}

/// Returns the cells of column `index`, joined by spaces. Earlier columns must have no quoted cells.
std::string joinCsvColumn(const std::string& csv, std::size_t index) {
    std::istringstream lines(csv);
    std::string cells;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream row(line);
        std::string cell;
        for (std::size_t column = 0; column <= index; ++column) {
            std::getline(row, cell, ',');
        }
        cells += (cells.empty() ? "" : " ") + cell;
    }
    return cells;
}

TEST_CASE("stats prints the statistics of a trace") {
    CHECK_THAT(
        captureOutput("stats", sampleStacks, {"--json"}),
        containsText(
            R"({"format":"folded","name":"standard input","nodes":4,"items":4,"leaves":2,"height":2,"total":45,)"));
    CHECK_THAT(captureOutput("stats", sampleEventLog, {"--json"}),
               containsText(R"("lanes":2,"events":7,"messages":1,"groups":3,"suspended":0,"problems":{)"));
    const std::string text = captureOutput("stats", sampleStacks);
    CHECK_THAT(text, containsText("total   45 samples\n"));
    CHECK_THAT(text, containsText("parse      2  40 samples  40 samples\n"));
    CHECK_THAT(text, containsText("Nodes by depth\n  0  1  █"));
}

TEST_CASE("--at takes the trace's unit, another one, or a time after the start") {
    const auto [at, suspended] = GENERATE(table<std::string, std::string>(
        {{"1999", "0"}, {"2000", "1"}, {"5.9ms", "1"}, {"0.006 s", "0"}, {"+1ms", "1"}, {"+999", "0"}, {"-3", "0"}}));
    CHECK_THAT(captureOutput("stats", sampleEventLog, {"--json", "--at", at}),
               containsText("\"suspended\":" + suspended));
}

TEST_CASE("export writes the built-in tables") {
    CHECK(captureOutput("export", sampleStacks, {"--table", "nodes"}) ==
          "id,parent,label,depth,value,start,end,lane,own,error\n"
          "0,,main,0,45,,,,0,false\n"
          "1,0,parse,1,40,,,,30,false\n"
          "2,1,parse,2,10,,,,10,false\n"
          "3,0,draw,1,5,,,,5,false\n");
    CHECK(captureOutput("export", sampleStacks, {"--table", "labels"}) ==
          "label,nodes,own,total,mean,median,p95,max\nparse,2,40,40,25,25,38.5,40\ndraw,1,5,5,5,5,5,5\nmain,1,0,45,45,"
          "45,45,45\n");
    CHECK_THAT(captureOutput("export", sampleEventLog, {"--table", "nodes", "--json"}),
               containsText(R"({"id":0,"parent":null,"label":"main")") &&
                   containsText(R"("start":1500,"end":null,"lane":"b")"));
    CHECK(joinCsvColumn(captureOutput("export", sampleEventLog, {"--table", "events"}), 0) == "id a b c d e f g");
    CHECK_THAT(captureOutput("export", sampleEventLog, {"--table", "events", "--json"}),
               containsText(R"({"id":"d","lane":"a","kind":"send","time":5000,"at":5000,"group":"A",)") &&
                   containsText(R"("group":["A",["B","inner"]],)") && containsText(R"("at":9000,"group":null,)"));
    CHECK(captureOutput("export", sampleEventLog, {"--table", "messages"}) ==
          "from,to,from_lane,to_lane,from_time,to_time\nd,e,a,b,5000,6000\n");
    CHECK(joinCsvColumn(captureOutput("export", sampleEventLog, {"--table", "lanes"}), 3) == "events 4 3");
    CHECK(captureOutput("export", sampleStacks, {"--table", "events", "--json"}).empty());
}

TEST_CASE("hidden events are in no table or count") {
    const auto runFocused = [](const std::string& command, Arguments flags) {
        flags.insert(flags.end(), {"--transform", "focus", "--set", "focus.label=worker"});
        return captureOutput(command, sampleEventLog, flags);
    };
    CHECK(joinCsvColumn(runFocused("export", {"--table", "events"}), 0) == "id b c e f");
    CHECK(joinCsvColumn(runFocused("export", {"--table", "messages"}), 0) == "from");
    CHECK_THAT(runFocused("stats", {"--json"}), containsText(R"("events":4,"messages":0,)"));
}

TEST_CASE("a long table is exported completely and in order") {
    std::string expected = "n,node\n0,0\n";
    for (int row = 1; row < 100'000; ++row) {
        expected += std::to_string(row) + ",\n";
    }
    CHECK((captureOutput("export", "mock a", {"--table", "numbers", "--set", "numbers.rows=100000"}) == expected));
}

TEST_CASE("labels are escaped in CSV, JSON and terminal output") {
    const std::string mockInput = "mock =1+2 @x -5 -a,\"b\" a;=b \x1b[2J \xff";
    CHECK_THAT(captureOutput("export", mockInput, {"--table", "labels"}),
               containsText("\n'=1+2,") && containsText("\n'@x,") && containsText("\n-5,") &&
                   containsText("\n\"'-a,\"\"b\"\"\",") && containsText("\n\"a;=b\",") && containsText("\n\xff,"));
    CHECK_THAT(captureOutput("export", mockInput, {"--table", "labels", "--json"}),
               containsText(R"("=1+2")") && containsText(R"("\u001b[2J")") && containsText("\"\xef\xbf\xbd\""));
    CHECK_THAT(captureOutput("stats", mockInput), containsText("\\x1b[2J") && !containsText("\x1b"));
    CHECK_THAT(runOrrery({"stats", "no\x1b[2Jfile"}).err, containsText("no\\x1b[2Jfile"));
}

TEST_CASE("warnings go to standard error, and nothing else does") {
    const ProcessResult result =
        runOrrery({"export", "-", "--table", "labels", "--plugin-dir", getFixtureDirectory("valid"), "--transform",
                   "faulty", "--set", "faulty.note=mind: a=b"},
                  "mock a");
    CHECK(result.out == "label,nodes,own,total,mean,median,p95,max\na,1,1,1,1,1,1,1\n");
    CHECK(result.err == "orrery: warning: mind: a=b\n");
    CHECK_THAT(runOrrery({"stats", "-", "--json"}, "a;b 1\na;c 2\na;").err, containsText("orrery: problem: "));
}

TEST_CASE("flags override the view") {
    TempDirectory directory;
    const std::string view = directory.write("v.yaml", "version: 1\nsource: {use: mock, weight: 2}\n"
                                                       "transforms: [{use: focus, label: a}]");
    const auto exportLabelsAndValues = [&](Arguments flags) {
        flags.insert(flags.end(), {"--view", view, "--table", "nodes"});
        const std::string csv = captureOutput("export", "mock a b", flags);
        return joinCsvColumn(csv, 2) + ' ' + joinCsvColumn(csv, 4);
    };
    CHECK(exportLabelsAndValues({}) == "label a value 2");
    CHECK(exportLabelsAndValues({"--set=source.weight=5", "--set", "focus.label=b"}) == "label b value 5");
}

TEST_CASE("--baseline is applied before any other transform") {
    TempDirectory directory;
    const std::string baseline = directory.write("before", "main;parse 10\nmain;gone 1\n");
    CHECK(joinCsvColumn(captureOutput("export", sampleStacks, {"--baseline", baseline, "--table", "nodes"}), 10) ==
          "delta 34 30 10 5 -1");
    CHECK(joinCsvColumn(captureOutput("export", sampleStacks,
                                      {"--transform", "focus", "--set", "focus.node=1", "--baseline", baseline,
                                       "--table", "nodes"}),
                        10) == "delta 30 10");
    CHECK_THAT(captureOutput("stats", sampleStacks, {"--baseline", baseline}),
               containsText("Changes\n") && containsText("-1 sample"));
    CHECK_THAT(captureOutput("stats", sampleStacks, {"--baseline", baseline, "--json"}),
               containsText(R"("changes":[{"node":1,"delta":30,)"));
}

TEST_CASE("render writes each image format") {
    const auto [name, signature] = GENERATE(table<std::string, std::string>(
        {{"a.png", "\x89PNG"}, {"a.SVG", "<?xml"}, {"a.pdf", "%PDF"}, {"a.gif", "GIF89a"}}));
    TempDirectory directory;
    CHECK(captureOutput("render", sampleEventLog,
                        {"-o", directory.getPath(name), "--size", "200x160", "--layout", "polar"})
              .empty());
    CHECK(directory.read(name).starts_with(signature));
    CHECK(directory.listNames() == Arguments{name});
}

TEST_CASE("the image size is 1600x1200 unless --size is given") {
    CHECK(captureOutput("render", sampleStacks, {"-o", "-"}).substr(16, 8) ==
          std::string("\0\0\x06\x40\0\0\x04\xb0", 8));
    CHECK(captureOutput("render", sampleStacks, {"-o", "-", "--size=32X16"}).substr(16, 8) ==
          std::string("\0\0\0\x20\0\0\0\x10", 8));
}

TEST_CASE("the marks table reflects the render flags") {
    const auto exportMarks = [](std::string_view input, Arguments flags) {
        flags.insert(flags.end(), {"--table", "marks", "--layout", "polar"});
        return captureOutput("export", input, flags);
    };
    const std::string defaultMarks = exportMarks(sampleStacks, {});
    CHECK(joinCsvColumn(defaultMarks, 3) == "covers 1 1 1 1");
    CHECK(joinCsvColumn(exportMarks(sampleStacks, {"--root", "1"}), 0) == "node 1 2");
    CHECK(joinCsvColumn(exportMarks(sampleStacks, {"--find", "PARSE"}), 7).ends_with("0 1 1 0"));
    CHECK(joinCsvColumn(exportMarks(sampleStacks, {"--select", "3"}), 1) == joinCsvColumn(defaultMarks, 1));
    CHECK(joinCsvColumn(exportMarks(sampleStacks, {"--fit", "1"}), 1) != joinCsvColumn(defaultMarks, 1));
    CHECK(joinCsvColumn(exportMarks(sampleEventLog, {"--at", "1200"}), 0) == "node 0");
    CHECK(joinCsvColumn(exportMarks(sampleEventLog, {"--at", "3ms"}), 4) == "suspended 0 1");

    const auto getLastMarkX = [](const std::string& csv) { return std::stod(csv.substr(csv.find("\n3,") + 3)); };
    const std::string zoomedMarks = exportMarks(sampleStacks, {"--select", "3", "--zoom", "3"});
    CHECK(getLastMarkX(zoomedMarks) == Approx(getLastMarkX(defaultMarks)));
    CHECK(joinCsvColumn(zoomedMarks, 1) != joinCsvColumn(defaultMarks, 1));
}

TEST_CASE("convert saves a log that gives the same tables") {
    TempDirectory directory;
    captureOutput("convert", sampleEventLog, {"-o", directory.getPath("run.jsonl")});
    const std::string name = GENERATE("nodes", "events", "messages");
    CHECK(captureOutput("export", directory.read("run.jsonl"), {"--table", name}) ==
          captureOutput("export", sampleEventLog, {"--table", name}));
}

TEST_CASE("plugins lists stages, load errors and settings") {
    const ProcessResult result = runOrrery(
        {"--plugin-dir", getFixtureDirectory("valid"), "plugins", "--plugin-dir", getFixtureDirectory("invalid")});
    CHECK(result.exitStatus == 0);
    CHECK_THAT(result.out, containsText("\n  mock ") && containsText("\n  polar ") &&
                               containsText("Failed to load\n") &&
                               containsText("other-sdk.so: it was built for SDK version"));
    CHECK_THAT(runOrrery({"plugins", "mock", "--plugin-dir", getFixtureDirectory("valid")}).out,
               containsText("source.weight: an integer from 1 to 9 (default: 1)\n      The value of each word."));
    CHECK_THAT(runOrrery({"plugins", "--markdown", "--plugin-dir", getFixtureDirectory("valid")}).out,
               containsText("\\<every\\>") &&
                   containsText("| `faulty.verbose` | true or false | false | A \\| flag. |\n") &&
                   containsText("| `style.color` |") && !containsText(getInstallPrefix()));
}

TEST_CASE("plugins lists a duplicate stage with the reason, and the other stages of its library") {
    const ProcessResult result = runOrrery(
        {"plugins", "--plugin-dir", getFixtureDirectory("valid"), "--plugin-dir", getFixtureDirectory("duplicate")});
    CHECK_THAT(result.out, containsText("\n  after-duplicate ") &&
                               containsText("duplicate.so: the transform 'faulty' is already registered by"));
}

TEST_CASE("a usage error has exit status 2, and an input error has exit status 1") {
    const auto [arguments, expectedStatus, message] = GENERATE(table<std::string, int, std::string>({
        {"stats", 2, "an INPUT is required"},
        {"stat in", 2, "did you mean 'stats'?"},
        {"stats in --jsno", 2, "did you mean '--json'?"},
        {"stats - -", 2, "only once"},
        {"stats in --view ''", 2, "not empty"},
        {"stats in --format fold", 2, "did you mean 'folded'?"},
        {"stats in --set color=lane", 2, "STAGE.KEY=VALUE"},
        {"stats in --set stile.color=lane", 2, "did you mean 'style'?"},
        {"stats in --set style.legend=maybe", 2, "true or false"},
        {"stats in --set source.nothing=1", 2, "unknown setting 'nothing'"},
        {"stats in --set sort.by=label", 2, "add --transform sort"},
        {"stats log --at soon", 2, "'soon' is not a valid time"},
        {"stats log --at 1e30", 2, "not a valid time"},
        {"render in", 2, "--output is required"},
        {"render in -o a.jpg", 2, ".png, .svg, .pdf or .gif"},
        {"render in -o a.png --size 20000x100", 2, "from 16 to 16384"},
        {"render in -o a.png --size 100", 2, "such as 1600x1200"},
        {"render in -o a.png --zoom 0", 2, "above 0"},
        {"render in -o a.png --root 4", 2, "from 0 to 3"},
        {"render in -o a.png --root 1 --select 3", 2, "from 1 to 2"},
        {"export in --table mark", 2, "did you mean 'marks'?"},
        {"convert in -o a.txt", 2, ".jsonl"},
        {"plugins poler", 2, "did you mean 'polar'?"},
        {"stats missing", 1, "missing: cannot be opened"},
        {"stats in --at 5", 1, "has none"},
        {"stats in --view view.yaml", 1, "view.yaml:2:1: unknown key"},
        {"stats in --baseline missing", 1, "missing: cannot be opened"},
        {"in", 1, "the window needs a display"},
    }));
    TempDirectory directory;
    directory.write("in", sampleStacks);
    directory.write("log", sampleEventLog);
    directory.write("view.yaml", "version: 1\nlayuot: polar\n");
    const ProcessResult result = runShell(directory.getPath(), "unset DISPLAY WAYLAND_DISPLAY; orrery " + arguments);
    CAPTURE(arguments);
    CHECK(result.exitStatus == expectedStatus);
    CHECK_THAT(result.err, containsText(message));
    CHECK(result.out.empty());
    CHECK(directory.listNames().size() == 3);
}

TEST_CASE("any file name can be an input") {
    TempDirectory directory;
    const std::string name = GENERATE("[a,b]", "-x", "export", "a b");
    directory.write(name, sampleStacks);
    const std::string operand = (name == "-x" ? "-- '" : "'") + name + '\'';
    CHECK_THAT(runShell(directory.getPath(), "orrery stats --json " + operand).out, containsText("\"name\":\"" + name));
}

TEST_CASE("--help and --version need no other argument") {
    CHECK_THAT(runOrrery({"--help"}).out, containsText("render") && containsText("--plugin-dir"));
    CHECK_THAT(runOrrery({"export", "-h"}).out,
               containsText("Usage: orrery export INPUT...") && containsText("--table"));
    CHECK(runOrrery({"--version"}).out.starts_with("orrery "));
}

TEST_CASE("plugins are never loaded from the working directory") {
    TempDirectory directory;
    const std::string libraryBytes = readFile(getFixtureDirectory("valid") + "/mocks.so");
    for (const char* name :
         {"mocks.so", "plugins/mocks.so", "orrery/plugins/mocks.so", ".local/share/orrery/plugins/mocks.so"}) {
        directory.write(name, libraryBytes);
    }
    const std::string variables =
        GENERATE("ORRERY_PLUGIN_PATH=", "ORRERY_PLUGIN_PATH=::", "ORRERY_PLUGIN_PATH=.:plugins",
                 "XDG_DATA_HOME=. HOME=.", "XDG_DATA_HOME= HOME=");
    CHECK(runShell(directory.getPath(), variables + " orrery plugins mock").exitStatus == 2);
    CHECK(runShell(directory.getPath(), variables + " orrery plugins mock --plugin-dir .").exitStatus == 0);
}

} // namespace
} // namespace orrery::test

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fixtures.hpp"
#include "support/run.hpp"

#include <csignal>

namespace orrery::test {
namespace {

constexpr std::string_view expectedLabelsCsv = "label,nodes,own,total,mean,median,p95,max\na,1,1,1,1,1,1,1\n";

/// A directory with the input `in` and an existing output `out`. In scripts, `save` exports a short table and `many` a
/// long one.
class OutputFixture : public TempDirectory {
public:
    OutputFixture() {
        write("in", "mock a");
        write("out", "earlier");
    }

    [[nodiscard]] ProcessResult runScript(const std::string& script) const {
        return runShell(getPath(),
                        "export ORRERY_PLUGIN_PATH='" + getFixtureDirectory("valid") +
                            "'\nsave() { orrery export in --table labels \"$@\"; }\n"
                            "many() { orrery export in --table numbers --set numbers.rows=300000 \"$@\"; }\n" +
                            script);
    }

    [[nodiscard]] bool isUnchanged() const {
        return listNames() == std::vector<std::string>{"in", "out"} && read("in") == "mock a" &&
               read("out") == "earlier";
    }
};

TEST_CASE("an output replaces an existing file and keeps its permissions") {
    const OutputFixture fixture;
    CHECK(fixture.runScript("chmod 640 out; umask 077; save -o out && save -o new && stat -c %a out new").out ==
          "640\n600\n");
    CHECK(fixture.read("out") == expectedLabelsCsv);
    CHECK(fixture.listNames().size() == 3);
}

TEST_CASE("an output never replaces a file that the command reads") {
    const std::string script = GENERATE(
        "save -o in", "save -o ./../$(basename $PWD)/in", "ln -s in link; save -o link; s=$?; rm link; exit $s",
        "ln in link; save -o link; s=$?; rm link; exit $s", "save >>in", "save -o /dev/stdout >>in",
        "orrery export - --table labels -o in <in", "save --baseline out -o out",
        "save --transform faulty --set faulty.other=out -o out",
        "echo 'version: 1' >v; save --view v -o v; s=$?; rm v; exit $s");
    const OutputFixture fixture;
    const ProcessResult result = fixture.runScript(script);
    CAPTURE(script);
    CHECK(result.exitStatus == 1);
    CHECK_THAT(result.err, containsText("would overwrite the input"));
    CHECK(fixture.isUnchanged());
}

TEST_CASE("links, pipes and standard output are written through") {
    const OutputFixture fixture;
    const std::string expected(expectedLabelsCsv);
    CHECK(fixture.runScript("ln -s out link; save -o link && test -L link && cat out").out == expected);
    CHECK(fixture.runScript("mkdir d; ln -s ../later d/link; save -o d/link && cat later").out == expected);
    CHECK(fixture.runScript("mkfifo pipe; timeout 20 cat pipe & save -o pipe; wait; test -p pipe && echo kept").out ==
          expected + "kept\n");
    CHECK(fixture.runScript("echo first >log; save -o /dev/stdout >>log; cat log").out == "first\n" + expected);
    CHECK(fixture.runScript("save -o /dev/stdout | cat").out == expected);
    CHECK(fixture.runScript("save -o >(cat) | cat").out == expected);
    CHECK(fixture.runScript("save -o /dev/null && test -c /dev/null").exitStatus == 0);
}

TEST_CASE("a failure leaves the existing file unchanged and no temporary file") {
    const auto [script, message] = GENERATE(table<std::string, std::string>({
        {"ulimit -f 100; many -o out", "out: cannot be written: File too large"},
        {"many --set numbers.fault=exception -o out", "the table numbers failed"},
        {"many --set numbers.fault=memory -o out", "out of memory"},
        {"save --set source.fault=error -o new", "injected error"},
        {"save -o /dev/full", "No space left"},
        {"orrery stats in >/dev/full", "standard output: cannot be written"},
        {"save -o missing/out", "missing/out: cannot be written: No such file"},
        {"save -o .", "Is a directory"},
        {"save >&-", "standard output: cannot be written"},
    }));
    const OutputFixture fixture;
    const ProcessResult result = fixture.runScript(script);
    CAPTURE(script);
    CHECK(result.exitStatus == 1);
    CHECK_THAT(result.err, containsText(message));
    CHECK(fixture.isUnchanged());
}

TEST_CASE("a signal during the write leaves the existing file unchanged and no temporary file") {
    const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
    const OutputFixture fixture;
    // The last of many rows raises the signal, after earlier rows have been written.
    const ProcessResult result =
        fixture.runScript("{ echo mock; seq 200000; } | env --default-signal orrery export - --table nodes -o out "
                          "--transform faulty --set faulty.signal=" +
                          std::to_string(signal));
    CHECK(result.exitStatus == 128 + signal);
    CHECK(fixture.isUnchanged());
}

TEST_CASE("control characters are escaped on a terminal") {
    const ProcessResult result =
        OutputFixture().runScript("printf 'mock \\033[2J' >odd; script -qec 'orrery export odd --table labels; "
                                  "orrery render odd -o -' /dev/null");
    CHECK_THAT(result.out, containsText("\\x1b[2J,1") && !containsText("\x1b[2J") &&
                               containsText("cannot be written to a terminal"));
}

TEST_CASE("a closed pipe terminates the program without a message") {
    const ProcessResult result =
        OutputFixture().runScript("env --default-signal orrery export in --table numbers --set "
                                  "numbers.rows=300000 | head -n 1; echo ${PIPESTATUS[0]}");
    CHECK(result.out == "n,node\n141\n");
    CHECK(result.err.empty());
}

} // namespace

TEST_CASE("an output never replaces a file that the input references") {
    TempDirectory directory;
    directory.write("main.st", "main :- m:p.\n");
    const std::string module = directory.write("m.st", "p.\n");
    CHECK(runShell(directory.getPath(), "orrery export main.st --table nodes -o m.st").exitStatus == 1);
    CHECK(readFile(module) == "p.\n");
}

TEST_CASE("a view with an unclosed quote is rejected, and a label with a Unicode noncharacter renders to PDF") {
    TempDirectory directory;
    directory.write("in", "r;a\xef\xbf\xbf 1\n");
    directory.write("v.yaml", "version: 1\ntitle: \"My run\ntransforms: [merge]\n");
    CHECK_THAT(runShell(directory.getPath(), "orrery stats in --view v.yaml").err, containsText("v.yaml:"));
    CHECK(runShell(directory.getPath(), "orrery render in -o a.pdf").exitStatus == 0);
}

} // namespace orrery::test

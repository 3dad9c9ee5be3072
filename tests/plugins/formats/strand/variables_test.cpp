#include "strand_runner.hpp"

#include "support/files.hpp"
#include "support/trees.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/model/variables.hpp>

#include <fmt/core.h>

#include <array>
#include <regex>

namespace orrery::test {
namespace {

using Texts = std::vector<std::string>;

Texts formatVariableUses(const Trace& trace, const std::string& name) {
    constexpr std::array kindNames{"created", "passed", "bound", "awaited"};
    Texts texts;
    for (const VariableUse& use : trace.variables->listUses(name, {})) {
        texts.push_back(fmt::format("{} {} {}", use.time, kindNames.at(static_cast<std::size_t>(use.kind)),
                                    trace.getLabel(use.node)));
    }
    return texts;
}

std::string formatCallAt(const Trace& trace, const std::string& label, Time time) {
    return trace.findColumn("call")->valueAtTime(findNodeByLabel(trace, label), time).text();
}

std::string formatSourceLocation(const Trace& trace, const std::string& label) {
    const NodeId node = findNodeByLabel(trace, label);
    return trace.findColumn("file")->value(node).display() + ':' + trace.findColumn("line")->value(node).display();
}

} // namespace

TEST_CASE("A Strand process has the line of its rule, or else of its call") {
    TempDirectory directory;
    const std::string modulePath = directory.write("lib.st", "f(0).\r\nf(1).\r\n");
    const std::string path = directory.write("main.st", "% Goal: t, u\nt :-\n  lib:f(1),\n  stuck(_),\n  _ := 1.\n"
                                                        "stuck(go).\nu.");
    const Trace trace = loadFile(path);
    CHECK(formatSourceLocation(trace, "goal/0") == path + ":1");
    CHECK(formatSourceLocation(trace, "t/0") == path + ":2");
    CHECK(formatSourceLocation(trace, "lib:f/1") == modulePath + ":2");
    CHECK(formatSourceLocation(trace, "stuck/1") == path + ":4");
    CHECK(formatSourceLocation(trace, ":=/2") == path + ":5");
    CHECK(formatSourceLocation(runStrand("", "X := 1"), ":=/2") == ":");
}

TEST_CASE("A Strand call shows its arguments as they were at a time") {
    const Trace trace = runStrand("t :- use(L), link(L).\nlink(L) :- L := M, fill(M).\n"
                                  "fill(M) :- M := [1|T], close(T).\nclose(T) :- T := [].\nuse([_]).",
                                  "t");
    const Texts expected{"use(L)", "use(L)", "use(L)", "use(M)", "use([1|T])", "use([1])", "use([1])"};
    const Trace focused = runTransform(trace, "filter", {{"pattern", "use"}});
    for (Time time = 0; time < std::ssize(expected); ++time) {
        CHECK(formatCallAt(trace, "use/1", time) == expected[time]);
        CHECK(formatCallAt(focused, "use/1", time) == expected[time]);
    }
    CHECK(trace.variables->formatValue("L", 2).empty());
    CHECK(trace.variables->formatValue("L", 3) == "M");
    CHECK(trace.variables->formatValue("L", never) == "[1]");
    CHECK(trace.variables->listVariables(findNodeByLabel(trace, "use/1")) == Texts{"L", "M", "T"});
    CHECK(formatVariableUses(trace, "T") == Texts{"3 created fill/1", "3 passed :=/2", "3 passed close/1",
                                                  "4 passed use/1", "4 passed :=/2", "4 awaited use/1",
                                                  "5 bound :=/2"});
    for (const char* name : {"", "X", "L#1", "L#2", "L#0", "L#-1", "L#", "_"}) {
        CHECK(trace.variables->listUses(name, {}).empty());
    }
}

TEST_CASE("A suspended Strand process shows the variables that it waits for") {
    for (const char* example : {"bounded_buffer.st", "mergesort_bug.st", "ring.st"}) {
        const Trace trace = loadFile(getExamplePath(example));
        for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
            if (trace.instants.kind[row] != EventKind::Suspend) {
                continue;
            }
            const std::string_view label = trace.getEventLabel(EventId::instant(row));
            const std::string name(label.substr(0, label.find(',')));
            const NodeId node = trace.instants.node[row];
            const Time time = trace.time.instants[row];
            CAPTURE(example, name, time);
            CHECK(trace.variables->formatValue(name, time).empty());
            CHECK_THAT(trace.findColumn("call")->valueAtTime(node, time).text(),
                       containsText(name) || containsText("…"));
            CHECK(std::ranges::any_of(trace.variables->listUses(name, {}), [&](const VariableUse& use) {
                return use.kind == VariableUse::Kind::Awaited && use.node == node && use.time == time;
            }));
        }
    }
}

TEST_CASE("Strand variables of the same name are numbered") {
    const Trace trace = runStrand("t(X) :- u, u, v(X,_,_).\nu :- w(X).\nv(_,_,_).\nw(_).", "t(X)");
    Texts calls;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        calls.push_back(trace.findColumn("call")->value(node).text());
    }
    CHECK(calls == Texts{"t(X)", "u", "w(X#2)", "u", "w(X#3)", "v(X,_#1,_#2)"});
}

TEST_CASE("A deadlock late in a large Strand run has the full name as its wait reason") {
    const Trace trace = runStrand("t(0,X) :- writeln(X).\nt(N,_) :- N > 0 | M is N-1, t(M,X).", "t(260000,none)");
    CHECK(trace.getEventLabel(EventId::instant(trace.instants.size() - 1)) == "X#260000");
}

TEST_CASE("A long Strand call is not truncated inside a number") {
    for (const std::string number : {"7", "1234", "-98765", "1.25e-10", "1234567890123456789"}) {
        for (std::string list = number; list.size() < 100; list += ',' + number) {
            const Trace trace = runStrand("t(_,_,_,_,_,_).", fmt::format("t({0},[{1}],[{1}],a,b,{0})", number, list));
            const std::string call = trace.findColumn("call")->value(0).text();
            CAPTURE(call);
            CHECK(std::regex_replace(call, std::regex(number), "").find_first_of("-.0123456789") == std::string::npos);
        }
    }
}

} // namespace orrery::test

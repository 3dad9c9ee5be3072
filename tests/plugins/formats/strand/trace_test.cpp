#include "strand_runner.hpp"

#include "support/files.hpp"
#include "support/trees.hpp"

#include <orrery/model/tree_index.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace orrery::test {
namespace {

using Lines = std::vector<std::string>;

std::string getCallText(const Trace& trace, NodeId node) {
    return trace.findColumn("call")->value(node).text();
}

std::string formatStrandEvent(const Trace& trace, EventId event) {
    return std::string(trace.getLabel(trace.getEventNode(event))) + ' ' +
           std::string(getEventKindName(trace.getEventKind(event))) + ' ' + std::to_string(trace.time[event]);
}

Lines listMessages(const Trace& trace) {
    Lines lines;
    for (const Message& message : trace.messages) {
        lines.push_back(formatStrandEvent(trace, message.from) + " > " + formatStrandEvent(trace, message.to));
    }
    return lines;
}

Lines listAwaitedVariables(const Trace& trace) {
    Lines names;
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        if (trace.instants.kind[row] == EventKind::Suspend) {
            names.emplace_back(trace.getEventLabel(EventId::instant(row)));
        }
    }
    return names;
}

/// Returns the maximum number of processes on a chain of spawns and messages, computed from the trace's edges only.
std::int64_t computeLongestChain(const Trace& trace) {
    std::vector<std::vector<NodeId>> causes(trace.tree.size());
    for (const Message& message : trace.messages) {
        causes[trace.getEventNode(message.to)].push_back(trace.getEventNode(message.from));
    }
    std::vector<NodeId> byEnd;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (!trace.hasFlag(node, NodeFlag::impliedEnd)) {
            byEnd.push_back(node);
        }
    }
    std::ranges::sort(byEnd, {}, [&](NodeId node) { return trace.time.ends[node]; });
    std::vector<std::int64_t> lengths(trace.tree.size());
    for (const NodeId node : byEnd) {
        lengths[node] = node == 0 ? 1 : lengths[trace.tree.parent(node)] + 1;
        for (const NodeId cause : causes[node]) {
            lengths[node] = std::max(lengths[node], lengths[cause] + 1);
        }
    }
    return std::ranges::max(lengths);
}

void checkTimes(const Trace& trace) {
    bool isConsistent = true;
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        isConsistent = isConsistent && trace.time.starts[node] == trace.time.ends[trace.tree.parent(node)] &&
                       (trace.hasFlag(node, NodeFlag::impliedEnd) || trace.time.ends[node] > trace.time.starts[node]);
    }
    for (const auto [from, to] : trace.messages) {
        const bool isResume = trace.getEventKind(to) == EventKind::Resume;
        isConsistent =
            isConsistent && (isResume ? trace.time[to] == trace.time[from] : trace.time[to] > trace.time[from]);
    }
    CHECK(isConsistent);
    CHECK(std::set(trace.messages.begin(), trace.messages.end()).size() == trace.messages.size());
    CHECK(std::to_string(computeTimeSpan(trace.time).last) == getDetail(trace, "ticks"));
}

/// Returns a program of shuffled sums, copies and aliases on random nodes. Sets `lastValue` to the value of the last
/// variable.
std::string generateRandomDataflow(std::uint32_t seed, int& lastValue) {
    std::mt19937 random(seed);
    std::vector<int> values{1};
    Lines goals{"(V0 := 1)"};
    for (std::size_t next = 1; next < 30; ++next) {
        const std::size_t left = random() % next;
        const std::size_t right = random() % next;
        const Lines forms{fmt::format("(V{} is V{}+V{})", next, left, right), fmt::format("copy(V{},V{})", left, next),
                          fmt::format("alias(V{},V{})", left, next)};
        const std::size_t form = random() % forms.size();
        goals.push_back(forms[form] + "@" + std::to_string(random() % 4));
        values.push_back(values[left] + (form == 0 ? values[right] : 0));
    }
    std::ranges::shuffle(goals, random);
    std::string program = "copy(X,Y) :- data(X) | Y := X.\nalias(X,Y) :- Y := X.\nt(V29) :- true";
    for (const std::string& goal : goals) {
        program += ", " + goal;
    }
    lastValue = values.back();
    return program + '.';
}

} // namespace

TEST_CASE("The Strand examples give their known results") {
    const Trace naive = loadFile(getExamplePath("fib_naive.st"));
    CHECK(formatResult(naive) == "Res=6765");
    CHECK(getDetail(naive, "spawned") == "65671");
    CHECK(naive.tree.getIndex().getHeight() == 20);
    CHECK(naive.nodes.value[0] == 65672);
    CHECK(getDetail(loadFile(getExamplePath("fib_list.st")), "spawned") == "201");
    CHECK(formatResult(loadFile(getExamplePath("queens.st"))) == "Count=4");
    CHECK(formatResult(loadFile(getExamplePath("ring.st"))) == "Readings=[36,72,108,144,180]");
    CHECK(formatResult(loadFile(getExamplePath("bounded_buffer.st"))) == "Total=44100");
}

TEST_CASE("A Strand trace records each process, suspension and data dependency") {
    const Trace trace =
        runStrand("t(R) :- use(Sum,R)@2, Sum is 1+2, true.\nuse(N,R) :- N > 0 | R is -N*(N+1).", "t(R)");
    CHECK(formatTree(trace) == "t/1(use/2(is/2) is/2)");
    CHECK(trace.name == "t(R)");
    CHECK(trace.timeUnit == "ticks");
    CHECK(trace.valueUnit == "processes");
    CHECK(trace.lanes.size() == 16);
    CHECK(trace.lanes[2].concurrent);
    CHECK(std::ranges::equal(trace.nodes.lane, std::vector<LaneId>{0, 2, 2, 0}));
    CHECK(std::ranges::equal(trace.time.starts, std::vector<Time>{0, 1, 3, 1}));
    CHECK(std::ranges::equal(trace.time.ends, std::vector<Time>{1, 3, 4, 2}));
    CHECK(formatStrandEvent(trace, EventId::instant(0)) == "use/2 suspend 1");
    CHECK(listAwaitedVariables(trace) == Lines{"Sum"});
    CHECK(listMessages(trace) == Lines{"is/2 end 2 > use/2 resume 2", "is/2 end 2 > is/2 end 4"});
    CHECK(getCallText(trace, 1) == "use(3,-12)");
    CHECK(getCallText(trace, 2) == "-12 is -3*(3+1)");
    CHECK(getDetail(trace, "work") == "4");
    CHECK(getDetail(trace, "span") == "4");
    CHECK(getDetail(trace, "parallelism") == "1");
}

TEST_CASE("A Strand binding is not visible until the next tick") {
    const std::string program = "look(X,R) :- known(X) | R := known.\nlook(X,R) :- unknown(X) | R := unknown.\n"
                                "wait(X,R) :- look(X,R).";
    CHECK(solveGoal("X := 1, look(X,Now), wait(X,Next)", program) == "X=1 Now=unknown Next=known");
}

TEST_CASE("A Strand process that waits for several variables resumes once") {
    const Trace trace = runStrand("p(a,_).\np(_,b).\nt :- p(X,Y), Y := b, X := c.", "t");
    CHECK(listAwaitedVariables(trace) == Lines{"X, Y"});
    CHECK(listMessages(trace) == Lines{":=/2 end 2 > p/2 resume 2", ":=/2 end 2 > p/2 end 3"});
    CHECK(listAwaitedVariables(runStrand("p(a).\nt :- p(X), X := Y, u(Y).\nu(Y) :- Y := a.", "t")) == Lines{"X", "Y"});
    CHECK(listAwaitedVariables(runStrand("p([Item]) :- data(Item) | true.", "p([_])")) == Lines{"Item"});
}

TEST_CASE("A Strand merger sends without ending") {
    const Trace trace = runStrand("t :- merger([a|In],Out), use(Out,In).\nuse([a|_],In) :- In := [].", "t");
    CHECK(listMessages(trace) == Lines{"merger/2 send 2 > use/2 resume 2", ":=/2 end 4 > merger/2 resume 4"});
    CHECK(getDetail(trace, "span") == "5");
    checkTimes(trace);
}

TEST_CASE("A long Strand call is truncated per argument") {
    const Trace trace = runStrand("t(L,_) :- list:make(1000,L).", "t(L,last)");
    CHECK_THAT(getCallText(trace, 0), containsText("…,last)"));
    CHECK(getCallText(trace, 0).size() < 100);
}

TEST_CASE("The span of a Strand example is its length in ticks and its longest chain") {
    for (const char* name :
         {"bounded_buffer.st", "deadlock.st", "fib_list.st", "queens.st", "quicksort.st", "ring.st", "sieve.st"}) {
        CAPTURE(name);
        const Trace trace = loadFile(getExamplePath(name));
        checkTimes(trace);
        CHECK(getDetail(trace, "span") == getDetail(trace, "ticks"));
        CHECK(getDetail(trace, "span") == std::to_string(computeLongestChain(trace)));
    }
}

TEST_CASE("The schedule changes a Strand run's length, but not its result, work or span") {
    for (std::uint32_t seed = 0; seed < 25; ++seed) {
        int lastValue = 0;
        const std::string program = generateRandomDataflow(seed, lastValue);
        CAPTURE(program);
        const Trace parallel = runStrand(program, "t(X)");
        const Trace byNodes = runStrand(program, "t(X)", {{"schedule", "nodes"}});
        for (const Trace* trace : {&parallel, &byNodes}) {
            checkTimes(*trace);
            CHECK(formatResult(*trace) == "X=" + std::to_string(lastValue));
            CHECK(getDetail(*trace, "work") == std::to_string(trace->tree.size()));
            CHECK(getDetail(*trace, "span") == getDetail(parallel, "ticks"));
        }
        CHECK(getDetail(parallel, "span") == std::to_string(computeLongestChain(parallel)));
        std::set<std::pair<LaneId, Time>> reductions;
        for (NodeId node = 0; node < byNodes.tree.size(); ++node) {
            reductions.emplace(byNodes.nodes.lane[node], byNodes.time.ends[node]);
        }
        CHECK(reductions.size() == byNodes.tree.size());
    }
}

TEST_CASE("A Strand run-time error keeps the trace and marks the process") {
    const Trace trace = runStrand("t(X,Y) :- X := 1, writeln(hi),\n  half(0,Y).\nhalf(N,Y) :- Y is 1/N.", "t(X,Y)");
    CHECK(formatResult(trace) == "X=1 Y=_ (error)");
    CHECK(getDetail(trace, "output") == "hi\n");
    CHECK_THAT(getDetail(trace, "error"), containsText("input:3:14: Y is 1/0: division by zero"));
    CHECK_THAT(joinNotes(trace, Note::Level::Warning), containsText("division by zero"));
    const NodeId failedNode = findNodeByLabel(trace, "is/2");
    CHECK(trace.hasFlag(failedNode, NodeFlag::error));
    CHECK(trace.strings[trace.getAttributes(EventId::startOf(failedNode))[0].value] == "division by zero");
    checkTimes(trace);
}

TEST_CASE("A non-terminating Strand program stops at a limit with a partial trace") {
    const Trace loop = runStrand("t :- t.", "t", {{"limit", 1000}});
    CHECK(loop.tree.size() == 1000);
    CHECK(getDetail(loop, "outcome") == "limit");
    CHECK_THAT(joinNotes(loop, Note::Level::Warning), containsText("limit of 1,000 processes"));
    CHECK(formatResult(runStrand("t :- u, u.\nu.", "t", {{"limit", 3}})).empty());

    const Trace feedbackLoop = runStrand("t :- merger([a|S],S).", "t", {{"limit", 10}});
    CHECK_THAT(joinNotes(feedbackLoop, Note::Level::Warning), containsText("events and messages"));
    const Trace outputLoop = runStrand("t(S) :- write(S), t(S).", "t(" + std::string(100'000, 'a') + ")");
    CHECK_THAT(joinNotes(outputLoop, Note::Level::Warning), containsText("16 MiB of output"));
    CHECK_THAT(runAndGetError("make_tuple(1000000000000,T)"), containsText("is not a length from 0 to"));
}

TEST_CASE("Traversing a cyclic Strand term is an error") {
    const std::string program = "t(Use) :- X := [a|X], Y := [a|Y], use(Use,X,Y).\nuse(compare,X,X).\n"
                                "use(write,X,_) :- write(X).\nuse(merge,X,_) :- merger(X,_).";
    for (const char* goal : {"t(compare)", "t(write)", "t(merge)"}) {
        CHECK_THAT(runAndGetError(goal, program), containsText("cyclic"));
    }
    const Trace bound = runStrand("", "X := [abcdefghijklmnop|X]");
    CHECK_THAT(joinNotes(bound, Note::Level::Warning), containsText("X is cyclic"));
    CHECK(formatResult(bound).size() < 2000);
}

} // namespace orrery::test

#include "strand_runner.hpp"

#include "support/files.hpp"
#include "support/trees.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>
#include <random>
#include <regex>
#include <set>

namespace orrery::test {
namespace {

using Rows = std::vector<std::string>;

/// Returns the cells of the columns `columnNames` in each row of the table `tableName`, joined by " | ".
Rows formatTableRows(const Trace& trace, const std::string& tableName, const std::vector<std::string>& columnNames) {
    const auto extraTable = std::ranges::find(trace.tables, tableName, &ExtraTable::name);
    REQUIRE(extraTable != trace.tables.end());
    const Table table = extraTable->make({});
    Rows rows(table.rows);
    for (const std::string& name : columnNames) {
        const auto column = static_cast<std::size_t>(std::ranges::find(table.columns, name, &TableColumn::name) -
                                                     table.columns.begin());
        for (std::size_t row = 0; row < table.rows; ++row) {
            rows[row] += (rows[row].empty() ? "" : " | ") + table.cell(row, column).display();
        }
    }
    return rows;
}

Rows listDeadlockCauses(const std::string& program, const std::string& goal = "t") {
    return formatTableRows(runStrand(program, goal), "deadlock-causes", {"variable", "call", "line", "blocked"});
}

struct Mutant {
    std::string program;
    /// The line on which the rule without its binding starts.
    std::size_t ruleLine = 0;
};

/// Returns `program` once for each `:=` or `is` goal, with that goal replaced by `true`.
std::vector<Mutant> listBindingDeletions(const std::string& program) {
    const std::regex bindingGoal(R"([A-Z]\w* (:=|is) (\[[^\]]*\]|[^,.\[\n])+)");
    std::vector<Mutant> mutants;
    for (auto match = std::sregex_iterator(program.begin(), program.end(), bindingGoal);
         match != std::sregex_iterator(); ++match) {
        const std::string prefix = program.substr(0, static_cast<std::size_t>(match->position()));
        const std::string ruleStart = prefix.substr(0, prefix.rfind(":-"));
        mutants.push_back({prefix + "true" + match->suffix().str(),
                           static_cast<std::size_t>(std::ranges::count(ruleStart, '\n')) + 1});
    }
    return mutants;
}

} // namespace

TEST_CASE("A Strand deadlock leads with the rule that did not bind a variable") {
    const Trace trace = loadFile(getExamplePath("mergesort_bug.st"));
    CHECK(formatTableRows(trace, "deadlock-causes", {"label", "line", "is_cycle"}) == Rows(5, "split/3 | 10 | false"));
    REQUIRE(!trace.notes.empty());
    CHECK(trace.notes[0].level == Note::Level::Warning);
    CHECK(trace.notes[0].tableName == "deadlock-causes");
    CHECK(std::regex_match(trace.notes[0].text,
                           std::regex(R"(split\((\[\d+\]),\1,(R1#\d+)\) ended without binding \2, )"
                                      R"(at mergesort_bug\.st:10; \d+ processes wait because of it\.)")));
    CHECK(formatTableRows(trace, "deadlock", {"call"}).size() == 34);
}

TEST_CASE("The causes of a Strand deadlock are sorted by the processes that they block") {
    const std::string program = "t :- out(A,B,C), X is A+1, _ is X+1, _ is B+1, _ is C+1, _ is C+2, _ is C+3.\n"
                                "out(_,B,_) :- B := 1.";
    CHECK(listDeadlockCauses(program) == Rows{"C | out(A,1,C) | 2 | 3", "A | out(A,1,C) | 2 | 2"});
    const Trace trace = runStrand(program, "t");
    CHECK(formatTableRows(trace, "deadlock", {"waits_for", "held_by", "cause", "distance"}) ==
          Rows{"C | nobody | C | 1", "C | nobody | C | 1", "C | nobody | C | 1", "A | nobody | A | 1",
               "X | X is A+1 | A | 2"});
    CHECK_THAT(joinNotes(trace, Note::Level::Warning),
               containsText("5 processes are suspended permanently, with 2 causes"));
}

TEST_CASE("An unclosed Strand stream is attributed to its producer") {
    const std::string producer = "gen(0,_).\ngen(N,S) :- N > 0 | S := [N|S1], M is N-1, gen(M,S1).\n"
                                 "sum([],A,R) :- R := A.\nsum([X|S],A,R) :- B is A+X, sum(S,B,R).\n";
    CHECK(listDeadlockCauses(producer + "t :- gen(2,S), sum(S,0,R), writeln(R).") ==
          Rows{"S1#2 | gen(0,S1#2) | 1 | 2"});
    SECTION("although a consumer ignores its tail later") {
        CHECK(listDeadlockCauses(producer + "t :- gen(1,S), sum(S,0,_), skip(9,S).\n"
                                            "skip(0,[_|_]).\nskip(N,S) :- N > 0 | M is N-1, skip(M,S).") ==
              Rows{"S1 | gen(0,S1) | 1 | 1"});
    }
    SECTION("although a suspended consumer references it") {
        CHECK(listDeadlockCauses(producer + "t :- gen(1,S), sum(S,0,R), copy(R,S,_).\n"
                                            "copy(R,S,Out) :- data(R) | Out := S.") == Rows{"S1 | gen(0,S1) | 1 | 2"});
    }
    SECTION("through a merger") {
        CHECK(listDeadlockCauses(producer + "t :- gen(1,S), merger([merge(S)],Out), sum(Out,0,_).") ==
              Rows{"S1 | gen(0,S1) | 1 | 2"});
    }
}

TEST_CASE("A Strand variable is traced through structures and aliases") {
    CHECK(listDeadlockCauses("t :- S := [get(V),put(1)], serve(S), writeln(V).\n"
                             "serve([]).\nserve([M|S]) :- handle(M), serve(S).\nhandle(get(_)).\nhandle(put(_)).") ==
          Rows{"V | handle(get(V)) | 4 | 1"});
    CHECK(listDeadlockCauses("t :- drop(A), link(A,B), writeln(B).\ndrop(_).\nlink(A,B) :- A := B.") ==
          Rows{"B | drop(B) | 2 | 1"});
    SECTION("to a server that ended before the request was sent") {
        CHECK(listDeadlockCauses("t :- serve([stop|S]), ask(S).\nask(S) :- S := [get(V)], writeln(V).\n"
                                 "serve([stop|_]).\nserve([get(V)|S]) :- V := 1, serve(S).") ==
              Rows{"V | serve([stop,get(V)]) | 3 | 1"});
    }
}

TEST_CASE("A Strand variable without a producer is attributed to the rule that created it") {
    const std::string program = "t :- u.\nu :- use(0,N), use(1,N).\nuse(0,_).\nuse(1,N) :- N > 0 | true.";
    CHECK(listDeadlockCauses(program) == Rows{"N | u | 2 | 1"});
    CHECK(runStrand(program, "t").notes.at(0).text ==
          "u created N, which no process binds, at input:2; 1 process waits because of it.");
    CHECK(runStrand("", "writeln(X)").notes.at(0).text ==
          "writeln(X) created X, which no process binds; 1 process waits because of it.");
}

TEST_CASE("Each cycle of a Strand deadlock is one cause") {
    const Trace trace = runStrand("t(R) :- a(X,Y), b([Y],X), R is X.\na(go,_).\nb([go],_).", "t(R)");
    CHECK(formatResult(trace) == "R=_ (deadlock)");
    CHECK(trace.hasFlag(NodeId{1}, NodeFlag::impliedEnd));
    CHECK(trace.instants.size() == 3);
    CHECK(joinNotes(trace, Note::Level::Warning) ==
          "a(X,Y) waits for X in a cycle, at input:1; 3 processes wait because of it.\n"
          "Deadlock: 3 processes are suspended permanently.\n");
    CHECK(formatTableRows(trace, "deadlock", {"call", "waits_for", "held_by", "on_cycle"}) ==
          Rows{"a(X,Y) | X | b([Y],X) | true", "R is X | X | b([Y],X) | false", "b([Y],X) | Y | a(X,Y) | true"});
    CHECK(joinNotes(trace, Note::Level::Info) ==
          "The cycle: a(X,Y) waits for X, held by b([Y],X), which waits for Y, held by a(X,Y).\n");

    CHECK(listDeadlockCauses("t :- X is X+1,\nA is B+1, B is A+1.") ==
          Rows{"B | A is B+1 | 2 | 2", "X | X is X+1 | 1 | 1"});
    SECTION("but operands form no cycle") {
        CHECK(listDeadlockCauses("t :- drop(A,B), _ is A+B, _ is B+A.\ndrop(_,_).") ==
              Rows{"A | drop(A,B) | 2 | 1", "B | drop(A,B) | 2 | 1"});
    }
}

TEST_CASE("Deleting a binding from a correct Strand program names its rule whenever the run deadlocks") {
    std::vector<std::string> programs;
    for (const char* name : {"bounded_buffer.st", "fib_list.st", "queens.st", "quicksort.st", "ring.st", "sieve.st"}) {
        programs.push_back(readFile(getExamplePath(name)));
    }
    programs.push_back(std::regex_replace(readFile(getExamplePath("fib_naive.st")), std::regex("Res,20"), "Res,7"));
    programs.push_back(
        std::regex_replace(readFile(getExamplePath("mergesort_bug.st")), std::regex(R"(L := \[X\])"), "$&, R := []"));
    std::mt19937 random(1);
    int deadlockCount = 0;
    for (const std::string& program : programs) {
        REQUIRE(getDetail(runStrand(program, ""), "outcome") == "success");
        for (const auto& [mutant, ruleLine] : listBindingDeletions(program)) {
            const Value::Map settings{{"schedule", random() % 2 == 0 ? "parallel" : "nodes"},
                                      {"nodes", 1 + (random() % 8)}};
            const Trace trace = runStrand(mutant, "", settings);
            if (getDetail(trace, "outcome") == "deadlock") {
                CAPTURE(mutant);
                const Rows lines = formatTableRows(trace, "deadlock-causes", {"line"});
                CHECK(std::set(lines.begin(), lines.end()) == std::set{std::to_string(ruleLine)});
                ++deadlockCount;
            }
        }
    }
    CHECK(deadlockCount >= 40);
}

TEST_CASE("Strand labels prefer causes, then deadlocked processes, then procedures") {
    const Trace trace = runStrand("t :- drop(X), writeln(X), _ := 1.\ndrop(_).", "t");
    const auto column = std::ranges::find(trace.columns, ExtraColumn::Role::LabelPriority, &ExtraColumn::role);
    REQUIRE(column != trace.columns.end());
    const auto getPriority = [&](const char* label) { return column->value(findNodeByLabel(trace, label)).integer(); };
    CHECK(getPriority("drop/1") == 2);
    CHECK(getPriority("writeln/1") == 1);
    CHECK(getPriority("t/0") == 0);
    CHECK(getPriority(":=/2") == -1);
}

} // namespace orrery::test

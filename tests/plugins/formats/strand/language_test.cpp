#include "strand_runner.hpp"

#include "support/files.hpp"

namespace orrery::test {
namespace {

/// Parses `term` and returns its printed form.
std::string reprintTerm(const std::string& term) {
    return lookupValue(lookupValue(runStrand("t(X) :- X := (" + term + ").", "t(X)").details, "bindings").map(), "X")
        .text();
}

/// Returns "yes", "no", "waits" or "error". The variables U and V stay unbound.
std::string evaluateGuard(const std::string& guard) {
    const std::string program = "t(U,V,R) :- " + guard + " | R := yes.\nt(_,_,R) :- otherwise | R := no.";
    const Trace trace = runStrand(program, "t(_,_,R)");
    const std::string outcome = getDetail(trace, "outcome");
    if (outcome == "success") {
        return formatResult(trace).substr(2);
    }
    return outcome == "deadlock" ? "waits" : outcome;
}

void checkGuards(const std::string& expected, std::initializer_list<const char*> guards) {
    for (const char* guard : guards) {
        CAPTURE(guard);
        CHECK(evaluateGuard(guard) == expected);
    }
}

void checkRejected(const std::string& program, const std::string& message) {
    CAPTURE(program);
    CHECK_THROWS_WITH(runStrand(program, "true"), containsText(message));
}

} // namespace

TEST_CASE("Strand comments are skipped") {
    CHECK(solveGoal("t(X)", "% t(X) :- X := 1.\nt(X) :- /* a /* b\n% */ X is 1 +/* c */2. % end") == "X=3");
    CHECK(solveGoal("t(X)", "% one\r\nt(X) :- % two\r X := 1.\r\n") == "X=1");
    CHECK(reprintTerm("'% /* */'") == "'% /* */'");
}

TEST_CASE("Strand variables are scoped to one rule, and each underscore is a new variable") {
    CHECK(solveGoal("t(1,2,R)", "t(_,_,R) :- R := two.") == "R=two");
    CHECK(solveGoal("t(1,2,R)", "t(_A,_A,R) :- R := same.\nt(_,_A,R) :- R := _A.") == "R=2");
    CHECK(solveGoal("_ := 1, _ := 2, _Kept := 3") == "_Kept=3");
}

TEST_CASE("Strand strings and code lists") {
    CHECK(reprintTerm("['abc',aB_1,'Abc','a b','','1a','_a','[]',[],is,'é']") ==
          "[abc,aB_1,'Abc','a b','','1a','_a','[]',[],is,'é']");
    CHECK(reprintTerm(R"(["ab","","é€"])") == "[[97,98],[],[233,8364]]");
    CHECK(reprintTerm(R"("\n\t\r\e\\\"\q'")") == "[10,9,13,27,92,34,113,39]");
    CHECK(reprintTerm(R"('\n\t\r\e\\\'\q"')") == R"('\n\t\r\e\\\'q"')");
}

TEST_CASE("Strand numbers") {
    CHECK(reprintTerm("[42,007,16'ff,16'FF,2'101,36'z]") == "[42,7,255,255,5,35]");
    CHECK(reprintTerm(R"([0'a,0'%,0'.,0'|,0'\n,0' ,0'',0'é,-0'a])") == "[97,37,46,124,10,32,39,233,-97]");
    CHECK(reprintTerm("[268435455,268435456,-268435456,-268435457]") == "[268435455,268435456,-268435456,-268435457]");
    CHECK(reprintTerm("[9223372036854775807,-9223372036854775808]") == "[9223372036854775807,-9223372036854775808]");
    CHECK(reprintTerm("[2.5,6.00,1.0e-3,1.5E+2,-0.1,1.0e22,2.5e-7]") == "[2.5,6.0,0.001,150.0,-0.1,1.0e22,2.5e-7]");
    CHECK(solveGoal("A is 5 - -3, B is 5-3, C is 5 -3, D is 0.1+0.2.") == "A=8 B=2 C=2 D=0.30000000000000004");
}

TEST_CASE("Strand terms print as they were written") {
    CHECK(reprintTerm("[[],[a|b],[1,2|_],[1|[2|[]]],{},{1},{a,1},f(x,_),'A b'(c)]") ==
          "[[],[a|b],[1,2|_],[1,2],{},{1},{a,1},f(x,_),'A b'(c)]");
    CHECK(solveGoal("list_to_tuple([f,x],T)") == "T={f,x}");
}

TEST_CASE("Strand operators have the documented precedence and associativity") {
    CHECK(reprintTerm("1+2*3-4") == "'-'('+'(1,'*'(2,3)),4)");
    CHECK(reprintTerm("(1+2)*3") == "'*'('+'(1,2),3)");
    CHECK(reprintTerm("a:b:c+d") == "':'(a,':'(b,'+'(c,d)))");
    CHECK(reprintTerm("m:p(x)@fwd") == "'@'(':'(m,p(x)),fwd)");
    CHECK(reprintTerm("- a * \\ b") == R"('*'('-'(a),'\\'(b)))");
    CHECK(reprintTerm("a := b < c") == "':='(a,'<'(b,c))");
    CHECK(reprintTerm("a :- b, c, d | e") == "':-'(a,'|'(','(b,','(c,d)),e))");
    CHECK(reprintTerm("[a is b, c|d := e]") == "[is(a,b),c|':='(d,e)]");
    CHECK(reprintTerm("[-(3), - 3]") == "['-'(3),-3]");
}

TEST_CASE("A Strand syntax error gives its line, column and cause") {
    checkRejected("a.\nb :- c\nd.", "input:3:1: expected an operator or '.', but found 'd'");
    checkRejected("a :- b\n\n", "input:1:7: expected an operator or '.', but the text ends");
    checkRejected("a('é', [1,2).", "input:1:12: expected an operator or ']' to close the bracket at 1:8");
    checkRejected("a :- X:=-1.", "input:1:7: there is no operator ':=-'");
    checkRejected("a :- 1 < 2 < 3 | true.", "input:1:12: '<' cannot follow '<'");
    checkRejected("a(b :- c).", "input:1:5: expected an operator or ')'");
    checkRejected("a([1|2,3]).", "input:1:7: expected an operator or ']'");
    checkRejected("a().", "input:1:3: expected a term");
    checkRejected("a.\r\n  /* b", "input:2:3: this comment is never closed");
    checkRejected("a('b).", "input:1:3: this quote is never closed");
    checkRejected("a(9223372036854775808).", "input:1:3: this integer does not fit");
    checkRejected("a(99999999999999999999).", "input:1:3: this integer does not fit");
    checkRejected("a(8'19).", "input:1:6: expected a digit of base 8");
    checkRejected("a(37'1).", "from 2 to 36");
    checkRejected("a(1.0e999).", "out of range");
    checkRejected("a :- b; c.", "input:1:7: the character ';'");
    checkRejected("a('\xe9').", "input:1:4: this is not UTF-8");
}

TEST_CASE("A Strand program is checked as it is loaded") {
    checkRejected("a :- true,\n  b(1).\nb.", "input:2:3: there is no procedure b/1, only b/0");
    checkRejected("a(X) :- odd(X) | true.", "input:1:9: there is no guard odd/1");
    checkRejected("a(X) :- X > 1, a(X).", "input:1:9: >/2 is a guard");
    checkRejected("a(1).\nb.\na(2).", "input:3:1: the rules of a/1 must be adjacent");
    checkRejected("length(_,_).", "input:1:1: length/2 is a kernel");
    checkRejected("X := X.", ":=/2 is a kernel");
    checkRejected("a :- true | true | a.", "input:1:18: a rule has one commit bar");
    checkRejected("a(X) :- X.", "input:1:9: a goal must be a name");
    checkRejected("[a].", "input:1:1: the head of a rule must be a name");
    checkRejected("-exports([a]).", "input:1:11: exports are a list");
    checkRejected("a :- idle | true.", "there is no guard idle/0");
    CHECK(solveGoal("length(1,2,X), write(Y)", "length(_,_,X) :- X := 1.\nwrite(Y) :- Y := own.") == "X=1 Y=own");
}

TEST_CASE("Strand directives other than exports are skipped") {
    CHECK(solveGoal("t(X)", "-machine(torus).\n-mode t(^), u(?,?).\n-compile(free).\n-meta([a&b]).\nt(X) :- X := 1.") ==
          "X=1");
}

TEST_CASE("The Strand goal is the parameter, else the Goal line, else main") {
    const std::string program = "main :- write(m).\nt(X) :- X := 1.\n";
    CHECK(getDetail(loadContent(program), "output") == "m");
    CHECK(loadContent(program).name == "main");
    CHECK(formatResult(loadContent(program + "% Goal: t(A). % why\n")) == "A=1");
    CHECK(loadContent(program + "% Goal: t(A). % why\n").name == "t(A)");
    CHECK(solveGoal("t(B)", "% Goal: t(A)\n" + program) == "B=1");
    CHECK_THROWS_WITH(loadContent("t :- true."), containsText("no procedure main/0"));
    CHECK_THROWS_WITH(loadContent(program + "% Goal: u(1)\n"), containsText("input:3:9: there is no procedure u/1"));
    CHECK_THROWS_WITH(solveGoal("t(", program), containsText("goal:1:3: expected a term"));
}

TEST_CASE("Strand is recognized from its content") {
    for (const char* program : {"main.", "/* a */ main:-true.", "-exports([main/0]).\nmain.", "% a\na(1).\nmain."}) {
        CHECK(loadContent(program).format == "strand");
    }
    CHECK_THROWS_WITH(loadContent("main :- a(.\n"), containsText("input:1:11: expected a term"));
}

TEST_CASE("Strand modules load from the directory of the calling file, on first use") {
    TempDirectory directory;
    const std::string program =
        directory.write("app/top.st", "t(X) :- lib:twice(4,X)@fwd.\nnever :- absent:p.\nback(X) :- X := top.");
    directory.write("app/lib.st", "-exports([twice/2]).\n-exports([up/1]).\ntwice(N,X) :- add(N,N,X).\n"
                                  "add(A,B,X) :- X is A+B.\nup(X) :- top:back(X).");
    directory.write("app/open.st", "p(X) :- X := 1.");
    directory.write("app/broken.st", "p :- .");
    directory.write("outside.st", "p.");
    const auto run = [&](const std::string& goal) { return loadFile(program, "strand", {{"goal", goal}}); };

    const Trace trace = run("t(X)");
    CHECK(formatResult(trace) == "X=8");
    CHECK(getDetail(trace, "spawned") == "3");
    CHECK(trace.getLabel(1) == "lib:twice/2");
    CHECK(trace.getLabel(2) == "lib:add/3");
    CHECK(formatResult(run("open:p(X), lib:up(Y)")) == "X=1 Y=top");
    CHECK_THAT(getDetail(run("lib:add(1,2,X)"), "error"), containsText("lib:add/3 is not exported"));
    CHECK_THAT(getDetail(run("open:q"), "error"), containsText("there is no procedure open:q/0"));
    CHECK_THAT(getDetail(run("never"), "error"), containsText("there is no module absent"));
    CHECK_THAT(getDetail(run("'../outside':p"), "error"), containsText("there is no module"));
    CHECK_THROWS_WITH(run("broken:p"), containsText("broken.st:1:6: expected a term"));
}

TEST_CASE("A Strand head matches, fails or waits, and binds nothing") {
    const std::string kinds = "k(1,R) :- R := one.\nk(1.5,R) :- R := real.\nk([],R) :- R := nil.\n"
                              "k([a|_],R) :- R := list.\nk({f,X},R) :- R := X.\nk(4000000000,R) :- R := big.\n"
                              "k(_,R) :- otherwise | R := other.";
    CHECK(solveGoal("k(1,A), k(1.0,B), k(1.5,C), k([],D), k([a,b],E), k(f(x),F), k(f(x,y),G), k(4000000000,H)",
                    kinds) == "A=one B=other C=real D=nil E=list F=x G=other H=big");
    CHECK(solveGoal("k(X,R)", kinds) == "X=_ R=_ (deadlock)");
    CHECK(solveGoal("k([X],R)", kinds) == "X=_ R=_ (deadlock)");
    CHECK(solveGoal("k([X],R), X := a", kinds) == "X=a R=list");
    CHECK(solveGoal("k({f,X},R)", kinds) == "X=_ R=_");
}

TEST_CASE("The first test of a Strand rule that does not succeed determines its result") {
    CHECK(solveGoal("p(X,c)", "p(a,b).") == "X=_ (deadlock)");
    CHECK(solveGoal("p(c,X)", "p(a,b).") == "X=_ (error)");
    CHECK(solveGoal("p([X],c)", "p([a],b).") == "X=_ (deadlock)");
    checkGuards("waits", {"data(U), 1 > 2"});
    checkGuards("no", {"1 > 2, data(U)"});
}

TEST_CASE("Strand rules are tried in order, skipping those that suspend") {
    const std::string program = "p(a,_,R) :- R := first.\np(_,b,R) :- R := second.";
    CHECK(solveGoal("p(a,b,R)", program) == "R=first");
    CHECK(solveGoal("p(_,b,R)", program) == "R=second");
    CHECK(solveGoal("p(_,Y,R), Y := b", program) == "Y=b R=second");
    CHECK(solveGoal("p(X,Y,R), Y := b, X := a", program) == "X=a Y=b R=first");
    CHECK_THAT(runAndGetError("p(c,c,R)", program), containsText("p(c,c,R): no rule matches"));
}

TEST_CASE("A repeated variable in a Strand head compares") {
    const std::string program = "s(X,X,R) :- R := same.\ns(_,_,R) :- otherwise | R := differ.";
    CHECK(solveGoal("s(f([1]),{f,[1]},A), s(1,2,B), s(X,X,C)", program) == "A=same B=differ X=_ C=same");
    CHECK(solveGoal("s(X,Y,R)", program) == "X=_ Y=_ R=_ (deadlock)");
    CHECK(solveGoal("s(X,Y,R), X := Y", program) == "X=_ Y=_ R=same");
    CHECK(solveGoal("s(X,Y,R), Y := X", program) == "X=_ Y=_ R=same");
}

TEST_CASE("Strand guards on structure") {
    checkGuards("yes", {"true", "a == 'a'", "f(x,y) == {f,x,y}", "1+2 == {'+',1,2}", "\"ab\" == [97,98]", "U == U",
                        "f(U) == f(U)", "2.5 == 2.5", "4000000000 == 4000000000", "[1,U] =\\= [2,V]", "1 =\\= 1.0"});
    checkGuards("no", {"3 == 1+2", "1 == 1.0", "[a|b] == {a,b}", "{1,U} == {1}", "U =\\= U", "[] == '[]'"});
    checkGuards("waits", {"U == V", "U == a", "a =\\= U", "[U,1] == [V,2]"});
}

TEST_CASE("Strand guards on numbers") {
    checkGuards("yes", {"1 < 2", "2 > 1.5", "2 =< 2", "2 >= 2.0", "1+2 =:= 3", "1 =:= 1.0", "1 \\=:= 2",
                        "9007199254740993 > 9007199254740992.0"});
    checkGuards("no", {"2 < 2", "2 > 2", "3 =< 2", "1 >= 2", "1 =:= 2", "2 \\=:= 1+1"});
    checkGuards("waits", {"U < 1", "1 < 2*U"});
    checkGuards("error", {"a < 1", "[1] =:= 1", "1/0 > 0"});
}

TEST_CASE("Strand term order") {
    checkGuards("yes", {"1 @< 1.5",     "1.5 @< 2",     "99 @< a",   "'B' @< a",       "a @< ab",
                        "z @< 'é'",     "'Z' @< []",    "[] @< a",   "z @< [1]",       "[1,2] @< [1,3]",
                        "[1] @< [1,0]", "[1,9] @< [2]", "[z] @< {}", "{9} @< {1,1}",   "f(a) @< g(a)",
                        "b @> a",       "a @=< a",      "a @>= a",   "[1,U] @< [2,V]", "U @=< U"});
    checkGuards("no", {"a @< a", "a @> a", "b @=< a", "a @>= b"});
    checkGuards("waits", {"U @< a", "[1,U] @< [1,2]"});
}

TEST_CASE("Strand guards on types and bindings") {
    checkGuards("yes", {"integer(1)", "integer(4000000000)", "string(a)", "tuple({})", "tuple(f(U))", "list([U|V])",
                        "real(1.0)", "number(1)", "number(1.0)", "data([U])", "known(a)", "unknown(U)", "otherwise"});
    checkGuards("no", {"integer(1.0)", "integer(1+2)", "string([])", "string(\"a\")", "tuple([a])", "list([])",
                       "real(1)", "number(a)", "known(U)", "unknown([U])"});
    checkGuards("waits", {"integer(U)", "string(U)", "tuple(U)", "list(U)", "real(U)", "number(U)", "data(U)"});
}

TEST_CASE("A Strand comparison resumes incrementally on partially bound terms") {
    const std::string program =
        "n(0,Last,T) :- T := [Last].\nn(N,Last,T) :- N > 0 | T := [N|U], M is N-1, n(M,Last,U).\n"
        "c(X,X,R) :- R := same.\nc(X,Y,R) :- f(X,1) @< f(Y,0) | R := less.\n"
        "c(_,_,R) :- otherwise | R := more.\n"
        "t(N,P,Q,R) :- n(N,P,A), n(N,Q,B), c(A,B,R).";
    CHECK(solveGoal("t(50,a,a,X), t(50,a,b,Y), t(50,b,a,Z)", program) == "X=same Y=less Z=more");
    // Restarting the comparison at every tick would exceed the step limit.
    CHECK(formatResult(runStrand(program, "t(20000,a,b,R)", {{"limit", 200'000}})) == "R=less");
}

TEST_CASE("Strand terms of any depth are read, compared and printed") {
    constexpr std::size_t depth = 100'000;
    const std::string deep = std::string(depth, '{') + "_" + std::string(depth, '}');
    CHECK(solveGoal("t(X)", "t(X) :- X := " + deep + ", u(X).\nu(" + deep + ").") == "X=" + deep);
    CHECK(solveGoal("X is " + std::string(depth, '(') + "1" + std::string(depth, ')')) == "X=1");
    const std::string program = "n(0,T) :- T := z.\nn(N,T) :- N > 0 | T := s(U), M is N-1, n(M,U).\n"
                                "e([],[],A,B,R) :- A == B | R := same.\n"
                                "t(R) :- n(50000,A), n(50000,B), deref(A,C), deref(B,D), e(C,D,A,B,R).";
    CHECK(solveGoal("t(R)", program) == "R=same");
}

} // namespace orrery::test

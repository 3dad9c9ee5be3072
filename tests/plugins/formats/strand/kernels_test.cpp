#include "strand_runner.hpp"

#include <map>

namespace orrery::test {
namespace {

void checkValues(std::initializer_list<std::pair<std::string, std::string>> cases) {
    for (const auto& [expression, value] : cases) {
        CAPTURE(expression);
        CHECK(solveGoal("X is " + expression) == "X=" + value);
    }
}

void checkErrors(const std::string& message, std::initializer_list<const char*> goals) {
    for (const char* goal : goals) {
        CAPTURE(goal);
        CHECK_THAT(runAndGetError(goal), containsText(message));
    }
}

std::string runAndGetOutput(const std::string& goal, const std::string& program = "") {
    return getDetail(runStrand(program, goal), "output");
}

constexpr const char* delayedAssignProgram =
    "later(0,X,V) :- X := V.\nlater(N,X,V) :- N > 0 | M is N-1, later(M,X,V).\n";

/// Returns the node that the placements in `moves` reach from node 0.
std::string resolvePlacements(const std::string& moves, int nodeCount, const std::string& schedule = "parallel") {
    const std::string program = "go([],N) :- current_node(N).\ngo([W|Ws],N) :- go(Ws,N)@W.";
    return formatResult(runStrand(program, "go([" + moves + "],N)", {{"nodes", nodeCount}, {"schedule", schedule}}))
        .substr(2);
}

} // namespace

TEST_CASE("Strand assignment") {
    CHECK(solveGoal("X := 1+2, assign(Y,[Z],D)") == "X='+'(1,2) Y=[_] Z=_ D=[]");
    CHECK(solveGoal("X := Y, later(2,Y,7)", delayedAssignProgram) == "X=7 Y=7");
    CHECK(solveGoal("X := Y, later(2,X,7)", delayedAssignProgram) == "X=7 Y=7");
    CHECK(solveGoal("X := Y, Y := Z, Z := X, X := X, later(1,Y,7)", delayedAssignProgram) == "X=7 Y=7 Z=7");
    checkErrors("already bound to 1", {"X := 1, X := 1", "1 := X", "X := 1, X is 2", "X := Y, Y := 1, X := 2"});
    CHECK_THAT(runAndGetError("X := 1, later(2,X,1)", delayedAssignProgram),
               containsText("cannot assign 1 to X, which is already bound to 1"));
}

TEST_CASE("Strand integer arithmetic") {
    checkValues({{"2+3*4-1", "13"},
                 {"-(2+3)", "-5"},
                 {"abs(-4)", "4"},
                 {"min(2,3)", "2"},
                 {"max(2,3)", "3"},
                 {"-7/2", "-3"},
                 {"7/ -2", "-3"},
                 {"-7 \\\\ 2", "-1"},
                 {"7 \\\\ -2", "1"},
                 {"12 /\\ 10", "8"},
                 {"12 \\/ 10", "14"},
                 {"12 >< 10", "6"},
                 {"\\ 5", "-6"},
                 {"1 << 4 + 1", "17"},
                 {"-9 >> 1", "-5"},
                 {"-9 >> 200", "-1"},
                 {"0 << 200", "0"},
                 {"isqrt(24)", "4"},
                 {"isqrt(25)", "5"},
                 {"integer(7)", "7"},
                 {"{'+',1,2}", "3"},
                 {"100/10/5", "2"},
                 {"-1 << 63", "-9223372036854775808"}});
    checkValues({{"isqrt(9223372030926249000)", "3037000498"}, {"-9223372036854775808 \\\\ -1", "0"}});
}

TEST_CASE("Strand real arithmetic") {
    checkValues({{"7/2.0", "3.5"},
                 {"2*3.0", "6.0"},
                 {"min(1,2.0)", "1.0"},
                 {"abs(-1.5)", "1.5"},
                 {"real(3)", "3.0"},
                 {"integer(-2.9)", "-2"},
                 {"sqrt(16)", "4.0"},
                 {"sin(0)", "0.0"},
                 {"cos(0)", "1.0"},
                 {"tan(0)", "0.0"},
                 {"exp(0)", "1.0"},
                 {"log(1)", "0.0"},
                 {"4*atan(1)", "3.141592653589793"}});
}

TEST_CASE("Strand arithmetic errors") {
    checkErrors("division by zero", {"X is 1/0", "X is 1 \\\\ 0", "X is 1.0/0"});
    checkErrors("overflow", {"X is 9223372036854775807+1", "X is -9223372036854775808-1", "X is 4294967296*4294967296",
                             "X is -9223372036854775808/ -1", "X is abs(-9223372036854775808)", "X is 1 << 63",
                             "X is -(-9223372036854775808)", "X is 1 << 64", "X is integer(1.0e19)"});
    checkErrors("not a finite number", {"X is sqrt(-1)", "X is log(0)", "X is 1.0e308*10"});
    checkErrors("only integers", {"X is 1.0 \\\\ 2", "X is 1 << 1.0", "X is \\ 1.0", "X is isqrt(4.0)"});
    checkErrors("negative", {"X is isqrt(-1)", "X is 1 << -1"});
    checkErrors("is not a number", {"X is a+1", "X is foo(1)", "E := 1+2, X is E"});
    CHECK(solveGoal("X is a+Y") == "X=_ Y=_ (deadlock)");
    CHECK(solveGoal("t(1+2,X)", "t(E,X) :- X is E.") == "X=_ (error)");
}

TEST_CASE("Strand kernels on lists and tuples") {
    CHECK(solveGoal("length(abc,A), length('é€',B), length(f(x,y),C), length([_,_],D), length([],E), length({},F)") ==
          "A=3 B=2 C=3 D=2 E=0 F=0");
    CHECK(solveGoal("length([a|T],N), later(1,T,[b|U]), later(3,U,[_])", delayedAssignProgram) == "T=[b,_] N=3 U=[_]");
    CHECK(solveGoal("make_tuple(3,T), put_arg(1,T,a), put_arg(3,T,X,D), get_arg(2,T,Y,E), later(3,Y,b)",
                    delayedAssignProgram) == "T={a,b,_} X=_ D=[] Y=b E=[]");
    CHECK(solveGoal("make_tuple(0,T), get_arg(1,f(x),N)") == "T={} N=f");
    CHECK(solveGoal("tuple_to_list(f(X,2),L,T), list_to_tuple([X,1],U), list_to_tuple([],V)") ==
          "X=_ L=[f,_,2|_] T=_ U={_,1} V={}");
    CHECK(solveGoal("list:make(2,A), list:make(1,B,end), list:make(0,C)") == "A=[_,_] B=[_|end] C=[]");
    checkErrors("has no element", {"get_arg(0,{a},X)", "get_arg(2,{a},X)", "put_arg(2,{_},a)"});
    checkErrors("already bound", {"put_arg(1,{a},a)"});
    checkErrors(" is not ", {"length(1,N)", "length([a|b],N)", "get_arg(1,[a],X)", "get_arg(a,{a},X)",
                             "make_tuple(-1,T)", "tuple_to_list(a,L,[])", "list_to_tuple(a,T)", "list:make(a,L)"});
}

TEST_CASE("Strand kernels on text") {
    CHECK(solveGoal("string_to_list('aé',L,T), list_to_string([97,233],S), list_to_string([],E)") ==
          "L=[97,233|_] T=_ S='aé' E=''");
    CHECK(solveGoal("integer_to_list(-12,L), list_to_integer(\"-12\",I), string_to_integer('42',J)") ==
          "L=[45,49,50] I=-12 J=42");
    CHECK(solveGoal("list_to_string([97,C],S), later(2,C,98)", delayedAssignProgram) == "C=98 S=ab");
    checkErrors(" is not ", {"string_to_list(1,L,[])", "list_to_string([a],S)", "list_to_string([-1],S)",
                             "integer_to_list(a,L)", "list_to_integer(\"1x\",I)", "string_to_integer('',I)"});
}

TEST_CASE("Strand kernels suspend on unbound inputs") {
    for (const std::string goal :
         {"length([a|_],N)", "make_tuple(_,N)", "get_arg(_,{a},N)", "get_arg(1,_,N)", "put_arg(1,_,N)",
          "tuple_to_list(_,N,[])", "list_to_tuple([a|_],N)", "string_to_list(_,N,[])", "list_to_string([_],N)",
          "integer_to_list(_,N)", "list_to_integer([49|_],N)", "string_to_integer(_,N)", "deref(f([{_}]),N)",
          "error(N)", "write([N])", "writeln(f(_),N)", "fmt:format('~w',[f(_)],N)", "list:make(_,N)", "merger(_,N)"}) {
        CAPTURE(goal);
        CHECK(solveGoal(goal) == "N=_ (deadlock)");
    }
    CHECK(solveGoal("deref([X,{Y}],D), later(1,Y,1), later(2,X,2)", delayedAssignProgram) == "X=2 Y=1 D=[]");
    CHECK_THAT(runAndGetError("error(bad('No way',_))"), containsText(": bad(No way,_#1)"));
}

TEST_CASE("A Strand merger keeps each input's order and blocks on none") {
    CHECK(solveGoal("merger([],O)") == "O=[]");
    CHECK(solveGoal("merger([1,merge([2,merge([3])]),merge(a,b),[_]],O)") == "O=[1,merge(a,b),[_],2,3]");
    CHECK(solveGoal("merger([merge([_,a]),merge(_),merge([b|S])],O), later(2,S,[c])", delayedAssignProgram) ==
          "S=[c] O=[b,c|_] (deadlock)");
    CHECK(solveGoal("merger([X,2],O), later(2,X,merge([3]))", delayedAssignProgram) == "X=merge([3]) O=[2,3]");
    checkErrors("is not a stream", {"merger([a|b],O)"});

    const std::string program = "from(N,Last,S) :- N > Last | S := [].\n"
                                "from(N,Last,S) :- N =< Last | S := [N|T], M is N+1, from(M,Last,T).\n"
                                "t(O) :- from(1,3,A), from(4,6,B), merger([merge(A),merge(B)],O).";
    const Trace trace = runStrand(program, "t(O)");
    CHECK(formatResult(trace) == "O=[1,4,2,5,3,6]");
    CHECK(getDetail(trace, "spawned") == "23");
}

TEST_CASE("Strand output") {
    CHECK(runAndGetOutput("write('A b'), writeln(['x y',f('Z'),\"a\",1+2])") == "A b[x y,f(Z),[97],+(1,2)]\n");
    CHECK(runAndGetOutput("then(D), writeln(X,D), later(2,X,one)",
                          std::string(delayedAssignProgram) + "then([]) :- writeln(two).") == "one\ntwo\n");
    CHECK(runAndGetOutput(R"(fmt:format("~d ~x ~a ~s ~s ~c ~w ~q~~é~n", [-1,255,'A',b,"c",233,'D e',['D e']]))") ==
          "-1 ff A b c é D e ['D e']~é\n");
    const Trace trace = runStrand("", "fmt:format(a,[],D), fmt:format(1,b,[]), fmt:format(2,'~d',[3],E)");
    CHECK(formatResult(trace) == "D=[] E=[]");
    CHECK(getDetail(trace, "output") == "ab");
    CHECK(getDetail(trace, "error_output") == "3");
    checkErrors("format directive", {"fmt:format('~z',[1])", "fmt:format('a~',[])"});
    checkErrors("no argument", {"fmt:format('~d',[])"});
    checkErrors(" is not ", {"fmt:format('~d',[a])", "fmt:format('~a',[1])", "fmt:format(3,a,[])", "fmt:format(a,b)"});
}

TEST_CASE("Strand placement on a ring and a torus") {
    // Twelve nodes make three rows of four, and seven make one row.
    const std::map<std::string, std::string> expectedNodes{
        {"", "0"},      {"fwd,fwd", "2"}, {"bwd", "11"},    {"11,fwd", "0"}, {"14", "2"},     {"-1", "11"},
        {"north", "8"}, {"south", "4"},   {"9,south", "1"}, {"7,east", "4"}, {"4,west", "7"}, {"5,east", "6"}};
    for (const auto& [moves, node] : expectedNodes) {
        CAPTURE(moves);
        CHECK(resolvePlacements(moves, 12) == node);
        CHECK(resolvePlacements(moves, 12, "nodes") == node);
    }
    CHECK(resolvePlacements("3,north", 7) == "3");
    CHECK(resolvePlacements("south", 16) == "4");
    CHECK(resolvePlacements("fwd,west,north", 1) == "0");
    CHECK(solveGoal("current_node(N)@W, later(2,W,5), true@fwd", delayedAssignProgram) == "N=5 W=5");
    CHECK(solveGoal("current_node(N)@_") == "N=_ (deadlock)");
    checkErrors("is not a node", {"current_node(N)@all", "current_node(N)@1.0", "current_node(N)@1+1"});
}

TEST_CASE("Strand's @random is deterministic for a seed") {
    const auto runWithSeed = [](int seed) {
        const std::string goal = "current_node(A)@random, current_node(B)@random, current_node(C)@random";
        return formatResult(runStrand("", goal, {{"seed", seed}, {"nodes", 1000}}));
    };
    CHECK(runWithSeed(1) == runWithSeed(1));
    CHECK(runWithSeed(1) != runWithSeed(2));
}

} // namespace orrery::test

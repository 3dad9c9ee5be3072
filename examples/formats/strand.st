% Two producers feed one consumer through a merger.
% Goal: main(Sum)

main(Sum) :-
    count(1, 3, Low)@fwd,
    count(16'a, 12, High)@bwd,
    merger([merge(Low), merge(High)], All),
    add(All, {sum, 0.5}, Sum),
    fmt:format("~a is ~w~n", ['the sum', Sum]).

count(N, Last, Out) :- N > Last | Out := [].
count(N, Last, Out) :- otherwise | Out := [N|Rest], Next is N + 1, count(Next, Last, Rest).

add([], sum(Total), Sum) :- Sum := Total.
add([N|Ns], sum(Total), Sum) :- integer(N) | More is Total + N * N, add(Ns, sum(More), Sum).

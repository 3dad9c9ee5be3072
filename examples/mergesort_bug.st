% A merge sort that deadlocks: one rule of split/3 does not close its second output list.
% Goal: main(23,Sorted)
main(N, Sorted) :- gen(N, 7, Xs), msort(Xs, Sorted).
gen(0, _, Xs) :- Xs := [].
gen(N, S, Xs) :- N > 0 | S1 is (S * 75 + 74) \\ 997, Xs := [S1|Xs1], N1 is N - 1, gen(N1, S1, Xs1).
msort([], Ys) :- Ys := [].
msort([X], Ys) :- Ys := [X].
msort([A,B|Xs], Ys) :- split([A,B|Xs], L, R), msort(L, SL), msort(R, SR)@fwd, merge(SL, SR, Ys).
split([], L, R) :- L := [], R := [].
split([X], L, R) :- L := [X].
split([A,B|Xs], L, R) :- L := [A|L1], R := [B|R1], split(Xs, L1, R1).
merge([], Ys, Zs) :- Zs := Ys.
merge(Xs, [], Zs) :- Zs := Xs.
merge([X|Xs], [Y|Ys], Zs) :- X =< Y | Zs := [X|Zs1], merge(Xs, [Y|Ys], Zs1).
merge([X|Xs], [Y|Ys], Zs) :- X > Y | Zs := [Y|Zs1], merge([X|Xs], Ys, Zs1).

% Red-black successive over-relaxation on a 4x4 torus, one cell to each virtual node. A red cell has
% black neighbours only, so the colours alternate. The cost of an update varies by cell and sweep.
% Grid is a list of rows, in which each cell is the stream of its values.
% Goal: sor(3,Grid)

-exports([sor/2]).
-machine(torus).

sor(Sweeps, Grid) :-
    Grid := [A, B, C, D],
    A := {_, _, _, _}, B := {_, _, _, _}, C := {_, _, _, _}, D := {_, _, _, _},
    row(Sweeps, {red, black}, {0, 1, 2, 3}, D, A, B)@0,
    row(Sweeps, {black, red}, {4, 5, 6, 7}, A, B, C)@4,
    row(Sweeps, {red, black}, {8, 9, 10, 11}, B, C, D)@8,
    row(Sweeps, {black, red}, {12, 13, 14, 15}, C, D, A)@12.

row(Sweeps, {Even, Odd}, {I0, I1, I2, I3}, {N0, N1, N2, N3}, {C0, C1, C2, C3}, {S0, S1, S2, S3}) :-
    cell(Even, Sweeps, I0, {N0, S0, C1, C3}, C0)@I0,
    cell(Odd, Sweeps, I1, {N1, S1, C2, C0}, C1)@I1,
    cell(Even, Sweeps, I2, {N2, S2, C3, C1}, C2)@I2,
    cell(Odd, Sweeps, I3, {N3, S3, C0, C2}, C3)@I3.

cell(red, Sweeps, Id, Around, Out) :- turn(red, Sweeps, Id, 0.0, Around, Out).
cell(black, Sweeps, Id, Around, Out) :- Out := [0.0|Out1], turn(black, Sweeps, Id, 0.0, Around, Out1).

% An update starts once the cell's previous value is bound. red and black name the sweeps for the view.
turn(_, 0, _, _, _, Out) :- Out := [].
turn(red, Sweeps, Id, Old, Around, Out) :- Sweeps > 0, data(Old) | red(Sweeps, Id, Old, Around, Out).
turn(black, Sweeps, Id, Old, Around, Out) :- Sweeps > 0, data(Old) | black(Sweeps, Id, Old, Around, Out).

red(Sweeps, Id, Old, Around, Out) :- update(red, Sweeps, Id, Old, Around, Out).
black(Sweeps, Id, Old, Around, Out) :- update(black, Sweeps, Id, Old, Around, Out).

update(Colour, Sweeps, Id, Old, {[N|Ns], [S|Ss], [E|Es], [W|Ws]}, Out) :- data(N), data(S), data(E), data(W) |
    Effort is (Id * Id + 5 * Sweeps * Id + Sweeps) \\ 7,
    Value is Old + 1.2 * ((N + S + E + W + Id) / 5 - Old),
    toil(Effort, Value, New),
    Out := [New|Out1],
    Left is Sweeps - 1,
    turn(Colour, Left, Id, New, {Ns, Ss, Es, Ws}, Out1).

toil(0, Value, New) :- New := Value.
toil(Effort, Value, New) :- Effort > 0 | Left is Effort - 1, toil(Left, Value, New).

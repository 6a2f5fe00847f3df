// Most of the grammar in one file, for the tests of the reader.
type T; type Row = [int]bool; const unique a, b: T; var x: int where x > 0; var m: [T]Row;
function f(i: int): int { if i > 0 then i div 2 else -i } axiom a != b;
function {:smtdefined "(mod (+ i 1) 2)"} g(i: int): int;
procedure p(i: int) returns (r: int); requires i > 0; modifies x; ensures r == old(x);
procedure q(i: int) returns (r: int) modifies x, m; {
  l: while (*) invariant x != 0; { atomic { m[a][i] := true; havoc x; } break l; }
  if (f(i) < g(x)) { call r := p(1); } else { goto e; } e: return;
}
procedure ULTIMATE.start() modifies x, m; { /* entry */
  var y: int; fork 1, true q(2); join 1, true assign y; assert y >= 0 ==> m[b := m[a]][b][0];
}

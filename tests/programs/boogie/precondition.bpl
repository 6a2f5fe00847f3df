// expect: FALSE(unreach-call)
procedure use(x: int);
requires x > 0;

procedure ULTIMATE.start() { call use(0); }

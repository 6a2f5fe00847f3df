// Two loops, one inside the other, that count down.
// expect: TRUE with --property termination
procedure ULTIMATE.start() {
  var rounds, steps: int;
  while (rounds > 0) {
    havoc steps;
    while (steps > 0) {
      steps := steps - 1;
    }
    rounds := rounds - 1;
  }
}

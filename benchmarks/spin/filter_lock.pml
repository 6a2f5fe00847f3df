/* filter_lock.c for SPIN. */
#ifndef THREADS
#define THREADS 4
#endif

byte levels[THREADS], victims[THREADS], inside;

active [THREADS] proctype work() {
    byte level, other;
    do
    :: level = 1;
       do
       :: level < THREADS ->
          levels[_pid] = level;
          victims[level] = _pid;
          do
          :: other == THREADS -> other = 0; break
          :: other == _pid -> other++
          :: else ->
             if
             :: levels[other] < level -> other++
             :: else ->
                if
                :: victims[level] != _pid -> other++
                :: else
                fi
             fi
          od;
          level++
       :: else -> level = 0; break
       od;
       atomic { assert(inside == 0); inside++ };
       inside--;
       levels[_pid] = 0
    od
}

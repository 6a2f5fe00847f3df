// argv holds argc strings, and then a null pointer.
// expect: TRUE with -D CHECK=argc>=1
// expect: TRUE with -D CHECK=argc<3||argv[2][0]<=127
// expect: TRUE with -D CHECK=argc>1||!argv[1]
// expect: FALSE(valid-deref) with -D CHECK=argv[1][0]<=127
// expect: FALSE(valid-deref) with -D CHECK=argv[0][1]<=127
// expect: FALSE(unreach-call) with -D CHECK=argc!=2||argv[1][0]!=45
// expect: FALSE(unreach-call) with -D CHECK=argc!=6||argv[argc-1][0]!=45
#include <assert.h>

int main(int argc, char **argv) { assert(CHECK); }

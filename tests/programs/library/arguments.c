// argv holds argc strings, and then a null pointer.
// expect: FALSE(valid-deref) with -D CHECK=argv[1][0]!=1000
// expect: FALSE(unreach-call) with -D CHECK=argc!=2||argv[1][0]!=45
// expect: TRUE with -D CHECK=argc>=1
#include <assert.h>

int main(int argc, char **argv) { assert(CHECK); }

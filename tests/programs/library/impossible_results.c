// No counterexample rests on a result that the real function cannot give.
// expect: TRUE with -DCLAIM=scanf("%3s",text)!=0
// expect: FALSE(unreach-call) with -DCLAIM=scanf("x%3s",text)!=0
// expect: TRUE with -DCLAIM=scanf("\t%c",text)!=1||text[0]!=32
// expect: FALSE(unreach-call) with -DCLAIM=scanf("%c",text)!=1||text[0]!=32
// expect: UNKNOWN with -DCLAIM=scanf("%1d",&number)!=1||number<10
// expect: TRUE with -DCLAIM=getchar()!=EOF||getchar()==EOF
// expect: UNKNOWN with -DCLAIM=first_of(7)==first_of(7)
// expect: FALSE(unreach-call) with -DCLAIM=first_of(7)!=rand()
// expect: UNKNOWN with -DCLAIM=rand_r(&seeds[0])==rand_r(&seeds[1])
// expect: FALSE(valid-deref) with -DCLAIM=strcpy(text,strerror(EINVAL))
// expect: FALSE(unreach-call) with -DCLAIM=pthread_mutex_lock(&lock)==pthread_mutex_destroy(&lock)
// expect: FALSE(unreach-call) with -DCLAIM=pthread_join(pthread_self(),0)==0 --property unreach-call
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pthread_mutex_t lock;

static int first_of(unsigned seed) {
    srand(seed);
    return rand();
}

int main(void) {
    char text[8];
    int number;
    unsigned seeds[] = {1, 1};
    assert(CLAIM);
    return 0;
}

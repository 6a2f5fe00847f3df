/* Values that each thread keeps under a key. No key is handed out twice. */
#include "shared/frontend/library/thread.h"

enum { MAX_KEYS = 16, DESTRUCTOR_ROUNDS = 4 };

typedef void (*Destructor)(void *value);

static unsigned key_count;
static Destructor destructors[MAX_KEYS];
static _Thread_local void *values[MAX_KEYS];

int pthread_key_create(pthread_key_t *key, Destructor destructor) {
    __facet_begin();
    unsigned created = key_count;
    if (created >= MAX_KEYS) {
        __facet_unsupported("more than 16 thread-specific keys");
    }
    key_count = created + 1;
    destructors[created] = destructor;
    __facet_end();
    *key = created;
    return 0;
}

int pthread_key_delete(pthread_key_t key) {
    __facet_defined_if(key < MAX_KEYS);
    __facet_begin();
    destructors[key] = NULL;
    __facet_end();
    return 0;
}

void *pthread_getspecific(pthread_key_t key) {
    __facet_defined_if(key < MAX_KEYS);
    return values[key];
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    __facet_defined_if(key < MAX_KEYS);
    values[key] = (void *)value;
    return 0;
}

/* Returns whether a destructor ran. */
static bool destroy_value(unsigned key) {
    void *value = values[key];
    if (value == NULL) {
        return false;
    }
    __facet_begin();
    Destructor destructor = destructors[key];
    __facet_end();
    if (destructor == NULL) {
        return false;
    }
    values[key] = NULL;
    destructor(value);
    return true;
}

/* A destructor may store new values, which the next round destroys. */
void __facet_destroy_specific_values(void) {
    bool has_run = true;
    for (unsigned round = 0; has_run && round < DESTRUCTOR_ROUNDS; round++) {
        has_run = false;
        for (unsigned key = 0; key < MAX_KEYS; key++) {
            has_run |= destroy_value(key);
        }
    }
}

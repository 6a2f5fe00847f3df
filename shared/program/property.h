/* What can be asked of a program, and the ways in which it can fail. */
#pragma once

typedef enum {
    PROPERTY_UNREACH_CALL = 1 << 0,
    PROPERTY_NO_DATA_RACE = 1 << 1,
    PROPERTY_NO_OVERFLOW = 1 << 2,
    PROPERTY_VALID_DEREF = 1 << 3,
    PROPERTY_VALID_FREE = 1 << 4,
    PROPERTY_VALID_MEMTRACK = 1 << 5,
    PROPERTY_VALID_MEMCLEANUP = 1 << 6,
    PROPERTY_NO_DEADLOCK = 1 << 7,
    /* These are broken by infinite runs. A program that has one has no other property. */
    PROPERTY_TERMINATION = 1 << 8,
    PROPERTY_THREAD_TERMINATION = 1 << 9,
    PROPERTY_LTL = 1 << 10,
} Property;

/* A union of Property values. */
typedef unsigned PropertySet;

enum {
    PROPERTIES_DEFAULT = PROPERTY_UNREACH_CALL | PROPERTY_NO_DATA_RACE | PROPERTY_NO_OVERFLOW |
                         PROPERTY_VALID_DEREF | PROPERTY_VALID_FREE | PROPERTY_NO_DEADLOCK,
    PROPERTIES_LIVENESS = PROPERTY_TERMINATION | PROPERTY_THREAD_TERMINATION | PROPERTY_LTL,
};

/* Which schedules count. A thread must move infinitely often if it is enabled from some point on
 * (weak), or infinitely often (strong). */
typedef enum { FAIRNESS_NONE, FAIRNESS_WEAK, FAIRNESS_STRONG } Fairness;

/* The name that stands in a verdict, such as "valid-deref". */
const char *property_name(Property property);

/* What stands inside LTL( ) in the competition's .prp file, such as "G valid-deref". */
const char *property_formula(Property property);

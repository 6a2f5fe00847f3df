#include "shared/program/property.h"

#include <glib.h>

const char *property_name(Property property) {
    switch (property) {
    case PROPERTY_UNREACH_CALL: return "unreach-call";
    case PROPERTY_NO_DATA_RACE: return "no-data-race";
    case PROPERTY_NO_OVERFLOW: return "no-overflow";
    case PROPERTY_VALID_DEREF: return "valid-deref";
    case PROPERTY_VALID_FREE: return "valid-free";
    case PROPERTY_VALID_MEMTRACK: return "valid-memtrack";
    case PROPERTY_VALID_MEMCLEANUP: return "valid-memcleanup";
    case PROPERTY_NO_DEADLOCK: return "no-deadlock";
    case PROPERTY_TERMINATION: return "termination";
    case PROPERTY_THREAD_TERMINATION: return "thread-termination";
    case PROPERTY_LTL: return "ltl";
    }
    g_assert_not_reached();
}

const char *property_formula(Property property) {
    switch (property) {
    case PROPERTY_UNREACH_CALL: return "G ! call(reach_error())";
    case PROPERTY_NO_DATA_RACE: return "G ! data-race";
    case PROPERTY_NO_OVERFLOW: return "G ! overflow";
    case PROPERTY_VALID_DEREF: return "G valid-deref";
    case PROPERTY_VALID_FREE: return "G valid-free";
    case PROPERTY_VALID_MEMTRACK: return "G valid-memtrack";
    case PROPERTY_VALID_MEMCLEANUP: return "G valid-memcleanup";
    case PROPERTY_NO_DEADLOCK: return "G ! deadlock";
    case PROPERTY_TERMINATION: return "F end";
    case PROPERTY_THREAD_TERMINATION: return "F thread-end";
    case PROPERTY_LTL: return "ltl";
    }
    g_assert_not_reached();
}

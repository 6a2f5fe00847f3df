/* For the one file of a test that interns thousands of names.
 *
 * When GLib's table of interned strings grows, it leaves the old one behind on purpose. It takes
 * whole stack traces to tell those leaks from ours. */
#pragma once

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's hooks */
const char *__asan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__asan_default_options(void) { return "fast_unwind_on_malloc=0"; }
const char *__lsan_default_suppressions(void) { return "leak:g_intern_string\nleak:g_quark_init"; }
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

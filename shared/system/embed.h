/* Files that lie inside the executable. */
#pragma once

/* Defines `name` and `name_end` around the bytes of the file; a zero byte follows them. The build
 * must be told that the object depends on the file. */
#define EMBED(name, path)                                                                          \
    __asm__(".section .rodata\n.balign 8\n" #name ":\n.incbin \"" path "\"\n" #name                \
            "_end:\n.byte 0\n.previous");                                                          \
    extern const char name[], name##_end[] /* NOLINT(bugprone-macro-parentheses): a declarator */

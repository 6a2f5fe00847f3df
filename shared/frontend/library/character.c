/* Classes of characters, in the "C" locale. */
#include "shared/frontend/library/model.h"

#define __NO_CTYPE /* the functions, without the macros of the same names */
#include <ctype.h>

enum {
    CONTROL = _IScntrl,
    WHITE = _IScntrl | _ISspace,
    MARK = _ISprint | _ISgraph | _ISpunct,
    DIGIT = _ISprint | _ISgraph | _ISalnum | _ISdigit | _ISxdigit,
    UPPER = _ISprint | _ISgraph | _ISalnum | _ISalpha | _ISupper,
    LOWER = _ISprint | _ISgraph | _ISalnum | _ISalpha | _ISlower,
};

/* glibc's macros index this table with anything from -128 to 255. */
#define AT(character) ((character) + 128)
static const unsigned short CLASSES[AT(256)] = {
    [AT(0)... AT('\b')] = CONTROL,
    [AT('\t')] = WHITE | _ISblank,
    [AT('\n')... AT('\r')] = WHITE,
    [AT('\r' + 1)... AT(' ' - 1)] = CONTROL,
    [AT(' ')] = _ISprint | _ISspace | _ISblank,
    [AT('!')... AT('/')] = MARK,
    [AT('0')... AT('9')] = DIGIT,
    [AT(':')... AT('@')] = MARK,
    [AT('A')... AT('F')] = UPPER | _ISxdigit,
    [AT('G')... AT('Z')] = UPPER,
    [AT('[')... AT('`')] = MARK,
    [AT('a')... AT('f')] = LOWER | _ISxdigit,
    [AT('g')... AT('z')] = LOWER,
    [AT('{')... AT('~')] = MARK,
    [AT('~' + 1)] = CONTROL,
};

const unsigned short **__ctype_b_loc(void) {
    static const unsigned short *const table = &CLASSES[AT(0)];
    return (const unsigned short **)&table;
}

#define CLASS_TEST(name)                                                                           \
    int is##name(int character) { return CLASSES[AT(character)] & _IS##name; }

CLASS_TEST(alnum)
CLASS_TEST(alpha)
CLASS_TEST(blank)
CLASS_TEST(cntrl)
CLASS_TEST(digit)
CLASS_TEST(graph)
CLASS_TEST(lower)
CLASS_TEST(print)
CLASS_TEST(punct)
CLASS_TEST(space)
CLASS_TEST(upper)
CLASS_TEST(xdigit)

int tolower(int character) {
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
}

int toupper(int character) {
    return character >= 'a' && character <= 'z' ? character - ('a' - 'A') : character;
}

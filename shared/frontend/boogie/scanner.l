/* Boogie's tokens. */
%option reentrant bison-bridge bison-locations prefix="boogie_" extra-type="Cursor *"
%option 8bit never-interactive nodefault noinput nounput noyywrap warn

%top{
#include "boogie/parser.h"

typedef struct {
    Unit *unit;
    Position next;
    unsigned token_count;
} Cursor;

#define YYSTYPE BOOGIE_STYPE
#define YYLTYPE BOOGIE_LTYPE
}

%{
static void advance(Position *position, const char *text) {
    for (; *text; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        position->line += ends_line;
        position->column = ends_line ? 1 : position->column + 1;
    }
}

/* The syntax tree takes about 100 bytes for each token. */
enum { MAX_TOKENS = 8000000 };

static void take_token(Cursor *cursor, const char *text, Position *position) {
    *position = cursor->next;
    advance(&cursor->next, text);
    if (!g_ascii_isspace(*text) && ++cursor->token_count > MAX_TOKENS) {
        boogie_refuse(cursor->unit, *position, "the file has more than %d tokens", MAX_TOKENS);
    }
}

#define YY_USER_ACTION take_token(yyextra, yytext, yylloc);
#define WITH_TEXT(token) yylval->text = g_intern_string(yytext); return token
#define REFUSE(...) boogie_refuse(yyextra->unit, *yylloc, __VA_ARGS__)
%}

LETTER [A-Za-z'~#$^_.?`\\]

%%

[ \t\r\n\f\v]+                  |
"//"[^\r\n]*                    |
"/*"([^*]|"*"+[^*/])*"*"+"/"    ;
"/*"                            REFUSE("this comment does not end");

"assert"          return T_ASSERT;
"assign"          return T_ASSIGN;
"assume"          return T_ASSUME;
"atomic"          return T_ATOMIC;
"axiom"           return T_AXIOM;
"bool"            return T_BOOL;
"break"           return T_BREAK;
"call"            return T_CALL;
"const"           return T_CONST;
"div"             return '/';
"else"            return T_ELSE;
"ensures"         return T_ENSURES;
"exists"|"forall" return T_QUANTIFIER;
"false"           return T_FALSE;
"fork"            return T_FORK;
"free"            return T_FREE;
"function"        return T_FUNCTION;
"goto"            return T_GOTO;
"havoc"           return T_HAVOC;
"if"              return T_IF;
"implementation"  return T_IMPLEMENTATION;
"int"             return T_INT;
"invariant"       return T_INVARIANT;
"join"            return T_JOIN;
"lambda"          return T_LAMBDA;
"mod"             return '%';
"modifies"        return T_MODIFIES;
"old"             return T_OLD;
"procedure"       return T_PROCEDURE;
"real"            return T_REAL;
"requires"        return T_REQUIRES;
"return"          return T_RETURN;
"returns"         return T_RETURNS;
"then"            return T_THEN;
"true"            return T_TRUE;
"type"            return T_TYPE;
"unique"          return T_UNIQUE;
"var"             return T_VAR;
"where"           return T_WHERE;
"while"           return T_WHILE;

"<==>"  return T_IFF;
"==>"   return T_IMPLIES;
"<=="   return T_FOLLOWS;
"&&"    return T_AND;
"||"    return T_OR;
"=="    return T_EQUAL;
"!="    return T_UNEQUAL;
"<="    return T_AT_MOST;
">="    return T_AT_LEAST;
"++"    return T_CONCATENATE;
":="    return T_BECOMES;
"::"    return T_SUCH_THAT;
[-+*/%!<>=()\[\]{},;:]  return yytext[0];

[0-9]+                              WITH_TEXT(T_INTEGER);
[0-9]+"bv"[0-9]{1,6}                WITH_TEXT(T_BITS);
[0-9]+("."[0-9]+)?("e""-"?[0-9]+)?  WITH_TEXT(T_DECIMAL);
{LETTER}({LETTER}|[0-9])*           WITH_TEXT(T_NAME);
\"([^"\\\r\n]|\\.)*\"               WITH_TEXT(T_STRING);

[!-~]    REFUSE("unexpected character '%c'", yytext[0]);
.        REFUSE("unexpected byte 0x%02X", (unsigned char)yytext[0]);
<<EOF>>  *yylloc = yyextra->next; return T_YYEOF;

%%

static void release_scanner(void *scanner) { boogie_lex_destroy(scanner); }

void boogie_read_text(Unit *unit, const char *file, const char *text) {
    yyscan_t scanner = NULL;
    boogie_lex_init_extra(UNIT_NEW(unit, Cursor, unit, {file, 1, 1}, 0), &scanner);
    unit_own(unit, scanner, release_scanner);
    boogie__scan_string(text, scanner);
    boogie_parse(scanner, unit);
}

# Boogie's scanner and parser.
find_package(BISON 3.8 REQUIRED)
find_package(FLEX REQUIRED)

set(boogie_sources ${PROJECT_SOURCE_DIR}/shared/frontend/boogie)
set(boogie_outputs ${PROJECT_BINARY_DIR}/boogie)
file(MAKE_DIRECTORY ${boogie_outputs})
bison_target(boogie_parser ${boogie_sources}/parser.y ${boogie_outputs}/parser.c
             DEFINES_FILE ${boogie_outputs}/parser.h COMPILE_FLAGS -Werror)
flex_target(boogie_scanner ${boogie_sources}/scanner.l ${boogie_outputs}/scanner.c)
add_flex_bison_dependency(boogie_scanner boogie_parser)
target_sources(facet_shared PRIVATE ${BISON_boogie_parser_OUTPUTS} ${FLEX_boogie_scanner_OUTPUTS})

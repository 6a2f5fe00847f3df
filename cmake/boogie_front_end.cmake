# Boogie's scanner and parser.

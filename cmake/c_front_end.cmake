# clang, LLVM and the library models.

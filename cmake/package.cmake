# What `cmake --install` adds to the programs, and the Debian package that `cpack` makes.
install(FILES docs/facet.1 DESTINATION share/man/man1)
install(FILES scripts/completion.bash DESTINATION share/bash-completion/completions RENAME facet)
install(DIRECTORY docs/ examples DESTINATION share/doc/facet PATTERN facet.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The facet project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A portfolio verifier for concurrent programs")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The compiler needs clang's headers and the C library's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-multilib, openmpi-bin")
include(CPack)

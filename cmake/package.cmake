# What `cmake --install` adds to the programs, and the Debian package that `cpack` makes.
set(manual_page ${PROJECT_BINARY_DIR}/facet.1.gz)
add_custom_command(TARGET facet POST_BUILD BYPRODUCTS ${manual_page} VERBATIM
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/manual.sh $<TARGET_FILE:facet> ${manual_page})
set_property(TARGET facet APPEND PROPERTY LINK_DEPENDS
  ${PROJECT_SOURCE_DIR}/scripts/manual.sh ${PROJECT_SOURCE_DIR}/scripts/facet.1.in)

install(FILES ${manual_page} DESTINATION share/man/man1)
install(FILES scripts/completion.bash DESTINATION share/bash-completion/completions RENAME facet)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/facet)
install(FILES LICENSE DESTINATION share/doc/facet RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/facet)
install(DIRECTORY slurm benchexec DESTINATION share/facet USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The facet maintainers" CACHE STRING "As NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "portfolio verifier for concurrent programs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "facet proves a concurrent program correct, or shows a schedule that breaks it.\n"
    "It reads C with pthreads, Boogie and graph-rewriting systems, and runs on one\n"
    "machine or across a cluster under MPI.")
string(JOIN "" CPACK_DEBIAN_PACKAGE_DESCRIPTION ${CPACK_DEBIAN_PACKAGE_DESCRIPTION})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# facet runs clang, which needs the C library's headers: for ILP32, those of gcc-multilib.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-multilib, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz")
include(CPack)

cmake_minimum_required(VERSION 3.24)
project(facet VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard verdicts, so they stay on in every build.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_SANITIZED "-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_C_FLAGS_FUZZED "${CMAKE_C_FLAGS_SANITIZED} -fsanitize=fuzzer-no-link") # needs clang

add_compile_definitions(_GNU_SOURCE FACET_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes)

find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.1)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

# The small libraries are linked statically: loading them would add a tenth to an easy task's time.
pkg_check_modules(SMALL REQUIRED glib-2.0 libpcre2-8 jansson msgpack yaml-0.1 zlib libzstd)
list(TRANSFORM SMALL_LIBRARIES REPLACE ".+" "lib\\0.a")
include_directories(SYSTEM ${SMALL_INCLUDE_DIRS})
link_directories(${SMALL_LIBRARY_DIRS})

# One static library for each layer; a layer is every source file below its folder.
function(facet_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/shared/frontend/library/|/cluster/mpi/|/main\\.c$")
  add_library(facet_${name} STATIC ${sources})
  target_include_directories(facet_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  target_link_libraries(facet_${name} PUBLIC ${ARGN})
endfunction()

facet_layer(shared PkgConfig::Z3 ${SMALL_LIBRARIES} m)
facet_layer(portfolio facet_shared)
facet_layer(cluster facet_shared PkgConfig::HWLOC ${CMAKE_DL_LIBS})
facet_layer(worker facet_portfolio facet_cluster)
facet_layer(coordinator facet_worker)
add_executable(facet coordinator/main.c)
target_link_libraries(facet facet_coordinator)
# Relocating LLVM's tables would cost every run, and every fork after that.
target_link_options(facet PRIVATE -no-pie)

# Only a launched run loads MPI.
add_library(facet_mpi MODULE cluster/mpi/transport.c)
target_include_directories(facet_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(facet_mpi MPI::MPI_C PkgConfig::GLIB)
add_dependencies(facet facet_mpi)
# A cluster keeps its libraries in folders that the loader does not search; Debian does not.
list(APPEND CMAKE_C_IMPLICIT_LINK_DIRECTORIES /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openmpi/lib)
set_target_properties(facet facet_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS facet DESTINATION bin)
install(TARGETS facet_mpi DESTINATION lib/facet)

include(cmake/c_front_end.cmake)
include(cmake/boogie_front_end.cmake)
include(cmake/package.cmake)
include(cmake/report.cmake)

enable_testing()
file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*_test.c)
file(GLOB test_support CONFIGURE_DEPENDS tests/support/*.c)
add_custom_target(tests DEPENDS facet)
add_library(facet_test_support STATIC EXCLUDE_FROM_ALL ${test_support})
target_link_libraries(facet_test_support PUBLIC facet_coordinator)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} facet_test_support cmocka)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_executable(simulate EXCLUDE_FROM_ALL benchmarks/simulate.c)
target_link_libraries(simulate facet_test_support)
add_dependencies(tests simulate)

# Links only in a Fuzzed build: see tests/fuzz/run.
add_executable(fuzz EXCLUDE_FROM_ALL tests/fuzz/fuzz.c)
target_link_libraries(fuzz facet_test_support)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

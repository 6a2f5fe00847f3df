# The C front end: clang at run time, LLVM's bitcode reader, and the library models as bitcode.
find_program(FACET_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)

function(llvm_config variable)
  execute_process(COMMAND ${FACET_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output)
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

llvm_config(llvm_programs --bindir)
llvm_config(llvm_headers --includedir)
# Statically: loading all of libLLVM would take longer than verifying a small program.
llvm_config(llvm_libraries --link-static --libfiles core bitreader linker target)
find_program(FACET_CLANG clang PATHS ${llvm_programs} NO_DEFAULT_PATH REQUIRED)

set(model_outputs ${PROJECT_BINARY_DIR}/library)
file(MAKE_DIRECTORY ${model_outputs})
file(GLOB models CONFIGURE_DEPENDS shared/frontend/library/*.c)
file(GLOB model_headers CONFIGURE_DEPENDS shared/frontend/library/*.h shared/program/property.h)
foreach(bits 32 64)
  set(parts)
  foreach(model ${models})
    get_filename_component(name ${model} NAME_WE)
    set(part ${model_outputs}/${name}${bits}.bc)
    list(APPEND parts ${part})
    # No debug information: its absence is how the front end knows a model.
    add_custom_command(OUTPUT ${part} DEPENDS ${model} ${model_headers} VERBATIM
      COMMAND ${FACET_CLANG} -m${bits} -std=gnu11 -O0 -fno-builtin -fno-stack-protector -fwrapv
              -I${PROJECT_SOURCE_DIR} -c -emit-llvm -o ${part} ${model})
  endforeach()
  add_custom_command(OUTPUT ${model_outputs}/library${bits}.bc DEPENDS ${parts} VERBATIM
    COMMAND ${llvm_programs}/llvm-link -o ${model_outputs}/library${bits}.bc ${parts})
endforeach()

set_source_files_properties(shared/frontend/c/module.c PROPERTIES
  OBJECT_DEPENDS "${model_outputs}/library32.bc;${model_outputs}/library64.bc"
  COMPILE_DEFINITIONS FACET_LIBRARY_DIRECTORY="${model_outputs}")
set_source_files_properties(shared/frontend/c/clang.c PROPERTIES
  COMPILE_DEFINITIONS FACET_CLANG="${FACET_CLANG}")
target_include_directories(facet_shared SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(facet_shared PUBLIC ${llvm_libraries} stdc++ libz.a libzstd.a)
target_link_options(facet_shared PUBLIC LINKER:--gc-sections)

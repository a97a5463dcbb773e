# SPDX-License-Identifier: MPL-2.0
#
# Builds the Python extension: the generated core, the hand-written core and the cffi binding.
# `pip install` runs this through scikit-build-core. NSS's build does not use it.

cmake_minimum_required(VERSION 3.19...3.31)

# Microsoft's compiler can build no tuned back end, so on Windows clang comes first.
if(CMAKE_HOST_WIN32 AND CMAKE_GENERATOR MATCHES Ninja AND NOT DEFINED ENV{CC})
    find_program(CMAKE_C_COMPILER clang)
endif()
project(ecfast LANGUAGES C)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)

# The list of generated files depends on the curves, so they are made while configuring.
# `-m` finds the generator in the working folder; PYTHONPATH belongs to pip's isolated build.
set(generated_dir ${PROJECT_BINARY_DIR}/generated)
execute_process(
    COMMAND ${Python_EXECUTABLE} -m binding.write_sources "${SKBUILD_STATE}"
            ${generated_dir} ${PROJECT_BINARY_DIR}/_native.c ${PROJECT_BINARY_DIR}/_native32.c
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/python
    OUTPUT_VARIABLE generated_sources
    COMMAND_ERROR_IS_FATAL ANY)

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC" OR CMAKE_GENERATOR MATCHES "Visual Studio")
    message(WARNING "Only the portable back end is built: the tuned ones need clang and Ninja.")
    set(portable_only TRUE)
endif()
if(portable_only OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    list(FILTER generated_sources EXCLUDE REGEX "[.]S$")
    add_compile_definitions(ECFAST_NO_ASM)
else()
    # The C compiler's flags decide the assembly's target, and its marks for CET, BTI, PAC and GCS.
    foreach(part COMPILER COMPILER_ARG1 COMPILER_TARGET)
        set(CMAKE_ASM_${part} "${CMAKE_C_${part}}")
    endforeach()
    enable_language(ASM)
    string(PREPEND CMAKE_ASM_FLAGS "${CMAKE_C_FLAGS} ")
endif()

file(GLOB core_sources CONFIGURE_DEPENDS freebl_ecl/src/*/*.c freebl_ecl/hosts/library/ecfast_*.c)
file(GLOB core_folders freebl_ecl/include freebl_ecl/src/* freebl_ecl/hosts/library)

include(freebl_ecl/hosts/stack_probes.cmake)

function(add_extension name)
    Python_add_library(${name} MODULE USE_SABI 3.10 WITH_SOABI ${ARGN})
    target_include_directories(${name} PRIVATE ${core_folders} ${generated_dir})
    set_target_properties(${name} PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden)
    # The same level as NSS's optimised build, so that both hosts run the same code.
    target_compile_options(${name} PRIVATE -O2)
    ecfast_probe_large_frames(${name})
    install(TARGETS ${name} LIBRARY DESTINATION ecfast)
endfunction()

add_extension(_native ${PROJECT_BINARY_DIR}/_native.c ${core_sources} ${generated_sources})
set(wiping_sources ${core_sources})
list(FILTER wiping_sources INCLUDE REGEX "/ecfast_(copy|cpu|narrow|registers|secret)[.]c$")
add_extension(_wiped python/binding/wiped.c ${wiping_sources})
if(SKBUILD_STATE STREQUAL "editable")
    # A 64-bit build has no 32-bit back end, so the tests reach that through a second module.
    add_extension(_native32 ${PROJECT_BINARY_DIR}/_native32.c ${core_sources} ${generated_sources})
    target_compile_definitions(_native32 PRIVATE ECFAST_WORD_BITS=32)
else()
    # What the commands compile and patch outside a checkout: see ecfast/_base/sources.py.
    install(DIRECTORY freebl_ecl cmd_ecperf gtests patches DESTINATION ecfast/_tree)
endif()

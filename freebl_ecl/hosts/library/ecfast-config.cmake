# SPDX-License-Identifier: MPL-2.0
#
# find_package(ecfast) gives the shared library as ecfast::ecfast, and the other as ecfast::static.

get_filename_component(ecfast_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET ecfast::ecfast)
    add_library(ecfast::ecfast SHARED IMPORTED)
    add_library(ecfast::static STATIC IMPORTED)
    set_target_properties(ecfast::ecfast PROPERTIES
        IMPORTED_LOCATION "${ecfast_PREFIX}/lib/libecfast.so.1" IMPORTED_SONAME libecfast.so.1)
    set_target_properties(ecfast::static PROPERTIES
        IMPORTED_LOCATION "${ecfast_PREFIX}/lib/libecfast.a")
    set_target_properties(ecfast::ecfast ecfast::static PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${ecfast_PREFIX}/include")
endif()

# Defines Motes::static and Motes::shared, from motes_include_dir, motes_library_dir and motes_runtime_dir.

# motes.h needs Vulkan's header, and nothing needs its loader.
find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)

set(motes_static "${motes_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}motes_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(motes_shared "${motes_runtime_dir}/${CMAKE_SHARED_LIBRARY_PREFIX}motes_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
# What Rust's standard library links.
if(WIN32)
    set(motes_import "${motes_library_dir}/motes_c.dll.lib")
    set(motes_system_libraries ntdll userenv ws2_32 dbghelp)
else()
    set(motes_import "")
    set(motes_system_libraries pthread dl m)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(APPEND motes_system_libraries rt util)
endif()

if(NOT TARGET Motes::static)
    add_library(Motes::static STATIC IMPORTED GLOBAL)
    add_library(Motes::shared SHARED IMPORTED GLOBAL)
    set_target_properties(Motes::static Motes::shared PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${motes_include_dir};${Vulkan_INCLUDE_DIR}")
    set_target_properties(Motes::static PROPERTIES
        IMPORTED_LOCATION "${motes_static}"
        INTERFACE_LINK_LIBRARIES "${motes_system_libraries}")
    set_target_properties(Motes::shared PROPERTIES
        IMPORTED_LOCATION "${motes_shared}"
        IMPORTED_IMPLIB "${motes_import}"
        IMPORTED_NO_SONAME TRUE)
endif()

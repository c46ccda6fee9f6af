cmake_minimum_required(VERSION 3.21)
project(MotesEngine LANGUAGES CXX)

find_package(Motes 0.1 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_path(VMA_INCLUDE_DIR vk_mem_alloc.h HINTS "${Vulkan_INCLUDE_DIR}" PATH_SUFFIXES vma REQUIRED)

add_executable(engine main.cpp gpu.cpp particles.cpp renderer.cpp vma.cpp)
target_compile_features(engine PRIVATE cxx_std_20)
target_include_directories(engine SYSTEM PRIVATE "${VMA_INCLUDE_DIR}")
target_link_libraries(engine PRIVATE Motes::static Vulkan::Vulkan glm::glm PNG::PNG)

# The engine's own shaders, as lists of numbers to include. Motes carries its own.
target_include_directories(engine PRIVATE "${PROJECT_BINARY_DIR}")
foreach(shader box.vert box.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS shaders/${shader}
        COMMAND Vulkan::glslc -mfmt=num -o ${shader}.inc "${PROJECT_SOURCE_DIR}/shaders/${shader}")
    target_sources(engine PRIVATE ${shader}.inc)
endforeach()

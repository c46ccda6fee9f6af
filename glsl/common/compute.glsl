// What every compute pass starts with.

#ifdef WIDE
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

#include "common/prelude.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

// A dispatch folds into Y, since an axis may hold only 65,535 workgroups.
uint thread_index() {
    return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * WORKGROUP_SIZE + gl_GlobalInvocationID.x;
}

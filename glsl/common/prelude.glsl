// What every pass starts with.

#include "common/constants.glsl"
#include "common/records.glsl"
#include "common/maths.glsl"

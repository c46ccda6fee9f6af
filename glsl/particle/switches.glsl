// What a variant of the simulation does. With no shape on, particles start at a point.

layout(constant_id = 0) const bool SHAPE_BOX = false;
layout(constant_id = 1) const bool SHAPE_RING = false;
layout(constant_id = 2) const bool SHAPE_SHELL = false;
layout(constant_id = 3) const bool SPREAD_PER_AXIS = false;
layout(constant_id = 4) const bool RADIATE = false;
layout(constant_id = 5) const bool PLANAR = false;
layout(constant_id = 6) const bool FORCE = false;
layout(constant_id = 7) const bool DRAG = false;
layout(constant_id = 8) const bool ROTATION = false;
layout(constant_id = 9) const bool SCALE_RATE = false;
layout(constant_id = 10) const bool SCALE_CURVE = false;
layout(constant_id = 11) const bool COLOUR_GRADIENT = false;
layout(constant_id = 12) const bool COLOUR_IMAGE = false;
layout(constant_id = 13) const bool COLOUR_FADE = false;
layout(constant_id = 14) const bool COLOUR_FADE_LATE = false;
layout(constant_id = 15) const bool FLIPBOOK = false;
layout(constant_id = 16) const bool HEADING = false;

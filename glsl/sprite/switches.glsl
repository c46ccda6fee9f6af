// What a variant of the graphics pass does.

// Facts of the target.
layout(constant_id = 32) const bool TARGET_GAMMA = false;
layout(constant_id = 33) const bool TARGET_CLAMPS = false;

// Each is on if any loaded look of the batch needs it; the look's own fields then decide.
layout(constant_id = 34) const bool ANY_LINEAR = true;
layout(constant_id = 35) const bool ANY_GAMMA = true;
layout(constant_id = 36) const bool ANY_ORIENTED = true;
layout(constant_id = 37) const bool ANY_ROTATED = true;
layout(constant_id = 38) const bool ANY_FLIPBOOK = true;
layout(constant_id = 39) const bool ANY_ADDRESSED = true;
layout(constant_id = 40) const bool ANY_MIPMAPS = true;
layout(constant_id = 41) const bool ANY_FADE = true;
layout(constant_id = 42) const bool ANY_ALPHA_TEST = true;
layout(constant_id = 43) const bool ANY_SPECIAL_SHADING = true;
layout(constant_id = 44) const bool ANY_SHAPE_KEPT = true;

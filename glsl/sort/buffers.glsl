layout(binding = 21) buffer Order { uint order[]; };
layout(binding = 22) buffer Scratch { uint scratch[]; };

// View space Z rises towards the eye. This maps floats to integers of the same order.
uint depth_key(float z) {
    uint bits = floatBitsToUint(z);
    return min(z < 0.0 ? ~bits : bits | 0x80000000u, NONE - 1u);
}

#pragma once

#include <glm/mat4x4.hpp>

// Right-handed, with Y flipped in the projection and depth reversed.
struct Camera {
    glm::dmat4 view;
    glm::mat4 projection;
};

#pragma once

layout(set = 0, binding = 0) uniform Camera {
  mat4 viewProjection;
  vec3 position;
  float exposure;
} camera;

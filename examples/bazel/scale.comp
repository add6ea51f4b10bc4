#version 460
#include "values.glsl"

layout(local_size_x = WIDTH) in;

void main() {
  values[gl_GlobalInvocationID.x] *= factor;
}

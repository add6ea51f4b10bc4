// One direction of a Gaussian blur that stops at edges in depth.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D linearDepth;
layout(binding = 2, rgba16f) uniform writeonly image2D target;
layout(push_constant) uniform Pass {
  ivec2 direction;
  float sharpness;
} blur;

const float WEIGHTS[5] = float[](0.2042, 0.1802, 0.1238, 0.0663, 0.0276);

void main() {
  ivec2 size = imageSize(target);
  ivec2 center = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(center, size))) return;

  float depth = texelFetch(linearDepth, center, 0).r;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = 1 - WEIGHTS.length(); i < WEIGHTS.length(); i++) {
    ivec2 tap = clamp(center + i * blur.direction, ivec2(0), size - 1);
    float gap = texelFetch(linearDepth, tap, 0).r - depth;
    float weight = WEIGHTS[abs(i)] * exp2(-gap * gap * blur.sharpness);
    sum += texelFetch(source, tap, 0) * weight;
    total += weight;
  }
  imageStore(target, center, sum / total);
}

#version 460

layout(std140, set = 0, binding = 0) uniform PatchBlock {
  layout(row_major) mat4 toClip;
  vec2 origin;
  layout(offset = 76) float scale;
} Patch;

layout(set = 0, binding = 1) uniform texture2D heights;
layout(set = 0, binding = 2) uniform sampler smooth_1;

layout(location = 0) out vec2 uv;
layout(location = 0) in float lift;

void main() {
  vec2 temp = Patch.origin + vec2(float(uint(gl_VertexIndex) & 15u), float(uint(gl_VertexIndex) >> 4u)) / 15.0;
  float height = textureLod(sampler2D(heights, smooth_1), temp, 0.0).x * Patch.scale + lift;
  gl_Position = vec4(temp.x, height, temp.y, 1.0) * Patch.toClip;
  uv = temp;
}

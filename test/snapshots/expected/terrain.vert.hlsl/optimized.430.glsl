#version 430

layout(std140, binding = 0) uniform PatchBlock_0_0 {
  layout(row_major) mat4 toClip;
  vec2 origin;
  int padding_at_72;
  float scale;
} Patch;

layout(binding = 1) uniform sampler2D heights_smooth;

layout(location = 0) out vec2 uv;
layout(location = 0) in float lift;

void main() {
  vec2 temp = Patch.origin + vec2(float(uint(gl_VertexID) & 15u), float(uint(gl_VertexID) >> 4u)) / 15.0;
  float height = textureLod(heights_smooth, temp, 0.0).x * Patch.scale + lift;
  gl_Position = vec4(temp.x, height, temp.y, 1.0) * Patch.toClip;
  uv = temp;
}

#version 430

struct Vertex {
  vec4 position;
  vec2 uv;
};

layout(std140, binding = 0) uniform PatchBlock_0_0 {
  layout(row_major) mat4 toClip;
  vec2 origin;
  int padding_at_72;
  float scale;
} Patch;

layout(binding = 1) uniform sampler2D heights_smooth;

layout(location = 0) out vec2 uv;
layout(location = 0) in float lift;

Vertex mainBody(uint index, float lift) {
  Vertex vertex;
  vertex.uv = Patch.origin + vec2(float(index & 15u), float(index >> 4u)) / 15.0;
  float height = textureLod(heights_smooth, vertex.uv, 0.0).x * Patch.scale + lift;
  vertex.position = vec4(vertex.uv.x, height, vertex.uv.y, 1.0) * Patch.toClip;
  return vertex;
}

void main() {
  Vertex result = mainBody(uint(gl_VertexID), lift);
  gl_Position = result.position;
  uv = result.uv;
}

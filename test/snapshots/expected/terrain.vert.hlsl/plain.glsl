#version 460

struct Vertex {
  vec4 position;
  vec2 uv;
};

layout(std140, set = 0, binding = 0) uniform PatchBlock {
  layout(row_major) mat4 toClip;
  vec2 origin;
  layout(offset = 76) float scale;
} Patch;

layout(set = 0, binding = 1) uniform texture2D heights;
layout(set = 0, binding = 2) uniform sampler smooth_1;

layout(location = 0) out vec2 uv;
layout(location = 0) in float lift;

Vertex mainBody(uint index, float lift) {
  Vertex vertex;
  vertex.uv = Patch.origin + vec2(float(index & 15u), float(index >> 4u)) / 15.0;
  float height = textureLod(sampler2D(heights, smooth_1), vertex.uv, 0.0).x * Patch.scale + lift;
  vertex.position = vec4(vertex.uv.x, height, vertex.uv.y, 1.0) * Patch.toClip;
  return vertex;
}

void main() {
  Vertex result = mainBody(uint(gl_VertexIndex), lift);
  gl_Position = result.position;
  uv = result.uv;
}

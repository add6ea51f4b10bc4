#version 450
// Matrices, a uniform block, push constants and an instance index.
layout(binding = 0) uniform Camera {
  mat4 projection;
  layout(row_major) mat4x3 view;
} camera;
layout(push_constant) uniform Sprite { vec2 size; float spacing; };

layout(location = 0) in vec3 centre;
layout(location = 1) in vec2 corner;
layout(location = 0) out vec2 uv;

void main() {
  vec3 eye = camera.view * vec4(centre + spacing * gl_InstanceIndex, 1);
  eye.xy += corner * size;
  uv = corner * 0.5 + 0.5;
  gl_Position = camera.projection * vec4(eye, 1);
}

#version 460

layout(std140, set = 0, binding = 0) uniform Camera {
  mat4 projection;
  layout(row_major) mat4x3 view;
} camera;

layout(push_constant, std430) uniform Sprite {
  vec2 size;
  float spacing;
} sprite;

layout(location = 0) in vec3 centre;
layout(location = 1) in vec2 corner;
layout(location = 0) out vec2 uv;

void main() {
  vec3 eye = camera.view * vec4(centre + sprite.spacing * float(gl_InstanceIndex), 1.0);
  eye.xy += corner * sprite.size;
  uv = corner * 0.5 + 0.5;
  gl_Position = camera.projection * vec4(eye, 1.0);
}

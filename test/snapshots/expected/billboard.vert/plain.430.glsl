#version 430
#extension GL_ARB_shader_draw_parameters : require

layout(std140, binding = 0) uniform Camera_0_0 {
  mat4 projection;
  layout(row_major) mat4x3 view;
} camera;

layout(std140, binding = 1) uniform Sprite {
  vec2 size;
  float spacing;
} sprite;

layout(location = 0) in vec3 centre;
layout(location = 1) in vec2 corner;
layout(location = 0) out vec2 uv;

void main() {
  int instanceIndex = gl_InstanceID + gl_BaseInstanceARB;
  vec3 eye = camera.view * vec4(centre + sprite.spacing * float(instanceIndex), 1.0);
  eye.xy += corner * sprite.size;
  uv = corner * 0.5 + 0.5;
  gl_Position = camera.projection * vec4(eye, 1.0);
}

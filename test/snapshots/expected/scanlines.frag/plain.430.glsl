#version 430

layout(std140, binding = 0) uniform Uniforms {
  float loop;
  vec2 resolution;
} uniforms;

layout(binding = 1) uniform sampler2D texture_1;

layout(location = 0) in vec2 target;
layout(location = 0) out vec4 FragColor;

void main() {
  float filter_1 = 0.0;
  if (mod(gl_FragCoord.y + uniforms.loop, 2.0) < 1.0) {
    filter_1 = 0.25;
  }
  FragColor = texture(texture_1, target + 0.5 / uniforms.resolution) - filter_1;
}

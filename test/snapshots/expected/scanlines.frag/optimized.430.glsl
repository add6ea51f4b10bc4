#version 430

layout(std140, binding = 0) uniform Uniforms {
  float loop;
  vec2 resolution;
} uniforms;

layout(binding = 1) uniform sampler2D texture_1;

layout(location = 0) in vec2 target;
layout(location = 0) out vec4 FragColor;

void main() {
  FragColor = texture(texture_1, target + 0.5 / uniforms.resolution) - (mod(gl_FragCoord.y + uniforms.loop, 2.0) < 1.0 ? 0.25 : 0.0);
}

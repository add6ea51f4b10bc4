#version 430

layout(binding = 0) uniform sampler2D leaves;
layout(binding = 1) uniform sampler2DArray seasons_nearest;
layout(binding = 3) uniform sampler2DShadow sun;

layout(location = 0) in vec2 uv;
layout(location = 1) centroid in vec3 inSun;
layout(location = 0) out vec4 color;

void main() {
  vec4 texel = texture(leaves, uv);
  color = texel;
  if (color.a < 0.5) {
    discard;
  }
  if (gl_FrontFacing) {
    color.rgb = texel.rgb * texture(seasons_nearest, vec3(uv, 2.0)).rgb;
  }
  color.rgb *= mix(0.3, 1.0, texture(sun, inSun));
}

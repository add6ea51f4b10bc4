#version 460

layout(set = 0, binding = 0) uniform sampler2D leaves;
layout(set = 0, binding = 1) uniform texture2DArray seasons;
layout(set = 0, binding = 2) uniform sampler nearest;
layout(set = 0, binding = 3) uniform sampler2DShadow sun;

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
    color.rgb = texel.rgb * texture(sampler2DArray(seasons, nearest), vec3(uv, 2.0)).rgb;
  }
  color.rgb *= mix(0.3, 1.0, texture(sun, inSun));
}

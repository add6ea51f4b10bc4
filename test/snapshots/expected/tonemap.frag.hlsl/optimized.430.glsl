#version 430

layout(std140, binding = 0) uniform _GlobalsBlock_0_0 {
  float exposure;
} _Globals;

layout(binding = 1) uniform sampler2D scene;

layout(location = 0) out vec4 result;

void main() {
  vec4 texel = texelFetch(scene, ivec2(gl_FragCoord.xy), 0);
  if (texel.a < 0.0) {
    discard;
  }
  vec3 temp = texel.rgb * _Globals.exposure;
  result = vec4(clamp(temp * (1.0 + temp / 16.0) / (1.0 + temp), 0.0, 1.0), 1.0 / _Globals.exposure);
  gl_FragDepth = fract(texel.a - 3.0 * trunc(texel.a / 3.0));
}

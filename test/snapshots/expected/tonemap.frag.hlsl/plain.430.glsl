#version 430

struct Curve {
  float white;
};

layout(std140, binding = 0) uniform _GlobalsBlock_0_0 {
  float exposure;
} _Globals;

layout(binding = 1) uniform sampler2D scene;

layout(location = 0) out vec4 result;

float squared(float value) {
  return value * value;
}

vec3 Curve_apply(Curve self, vec3 x) {
  return x * (1.0 + x / squared(self.white)) / (1.0 + x);
}

vec4 mainBody(vec4 position, inout float depth) {
  vec4 texel = texelFetch(scene, ivec3(ivec2(position.xy), 0).xy, 0);
  if (texel.a < 0.0) {
    discard;
  }
  Curve curve = Curve(4.0);
  depth = fract(texel.a - 3.0 * trunc(texel.a / 3.0));
  return vec4(clamp(Curve_apply(curve, texel.rgb * _Globals.exposure), 0.0, 1.0), 1.0 / _Globals.exposure);
}

void main() {
  float depth;
  result = mainBody(gl_FragCoord, depth);
  gl_FragDepth = depth;
}

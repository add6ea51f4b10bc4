// Drifting contour lines, as WebGL 1 takes them: no #version, loose uniforms, gl_FragColor.
#extension GL_OES_standard_derivatives : enable
precision highp float;

uniform vec2 resolution;
uniform float time;

float hash(vec2 cell) {
  return fract(sin(dot(cell, vec2(41.3, 289.1))) * 4375.85);
}

float noise(vec2 p) {
  vec2 cell = floor(p);
  vec2 t = smoothstep(0.0, 1.0, fract(p));
  float low = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), t.x);
  float high = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), t.x);
  return mix(low, high, t.y);
}

void main() {
  vec2 p = 2.5 * gl_FragCoord.xy / resolution.y;
  float height = 0.7 * noise(p + 0.1 * time) + 0.3 * noise(2.1 * p - 0.15 * time);

  float level = height * 14.0;
  float line = 1.0 - min(abs(fract(level + 0.5) - 0.5) / fwidth(level), 1.0);
  vec3 ground = mix(vec3(0.05, 0.2, 0.35), vec3(0.95, 0.65, 0.4), floor(level) / 14.0);
  gl_FragColor = vec4(ground + 0.3 * line, 1.0);
}

// Glowing rings, in Shadertoy's dialect. Compile it with --dialect shadertoy.
vec3 palette(float t) {
  return 0.55 + 0.45 * cos(6.2832 * (t + vec3(0.0, 0.15, 0.3)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  float angle = atan(p.y, p.x);
  vec3 glow = vec3(0.0);
  for (int i = 1; i <= 7; i++) {
    float n = float(i);
    float radius = 0.115 * n + 0.03 * sin(angle * (n + 1.0) + iTime * (1.5 - 0.3 * n));
    glow += palette(0.09 * n + 0.05 * iTime) * 0.006 / (abs(length(p) - radius) + 0.004);
  }
  fragColor = vec4(1.0 - exp(-glow), 1.0);
}

// Buffer A. Its channel 0 is its own last frame.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  float before = texelFetch(iChannel0, ivec2(fragCoord), 0).r;
  float ink = step(distance(fragCoord, penAt(iFrame, iResolution.xy)), 12.0);
  fragColor = vec4(max(before * FADE, ink));
}

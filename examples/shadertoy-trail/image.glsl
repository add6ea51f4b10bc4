// The Image tab. Its channel 0 is Buffer A.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  float heat = texture(iChannel0, fragCoord / iResolution.xy).r;
  fragColor = vec4(heat, heat * heat, 0.2, 0.0);
}

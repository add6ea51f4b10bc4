// WebGL 1: loose uniforms, varyings, precision, and names that other languages reserve.
precision mediump float;
uniform sampler2D texture;
uniform float loop;
uniform vec2 resolution;
varying vec2 target;

void main() {
  float filter;
  if (mod(gl_FragCoord.y + loop, 2.0) < 1.0) filter = 0.25;
  gl_FragColor = texture2D(texture, target + 0.5 / resolution) - filter;
}

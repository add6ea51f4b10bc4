const float FADE = 0.96;

// Where the pen is in a frame, in pixels from the bottom left.
vec2 penAt(int frame, vec2 size) {
  float time = float(frame) / 30.0;
  return size * (0.5 + 0.4 * sin(vec2(2.0, 3.0) * time + 0.5));
}

#version 430

layout(std140, binding = 0) uniform Steps {
  int count;
  int mode;
} steps;

layout(location = 0) in vec2 seed;
layout(location = 0) out vec4 color;

bool advance(inout vec2 z) {
  if (dot(z, z) > 4.0) {
    return false;
  }
  z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
  return true;
}

void main() {
  vec2 z = seed;
  int steps_1 = 0;
  while (steps_1 < steps.count && advance(z)) {
    steps_1++;
  }
  float shade = 0.0;
  for (int i = 0; i < 3; i++) {
    if (i == steps.mode) {
      continue;
    }
    shade += z[i - 2 * (i / 2)];
  }
  do {
    shade *= 0.5;
  } while (shade > 1.0);
  switch (steps.mode) {
    case 0: {
      shade = 1.0 - shade;
    }
    case 1: {
      color = vec4(shade);
      break;
    }
    default: {
      color = vec4(z, float(steps_1), 1.0);
      break;
    }
  }
}

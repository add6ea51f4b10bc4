#version 430

layout(std140, binding = 0) uniform Steps {
  int count;
  int mode;
} steps;

layout(location = 0) in vec2 seed;
layout(location = 0) out vec4 color;

void main() {
  vec2 z = seed;
  int steps_1 = 0;
  while (true) {
    int steps_value = steps_1;
    bool result;
    if (steps_value < steps.count) {
      vec2 z_value = z;
      bool variable;
      if (dot(z_value, z_value) > 4.0) {
        variable = false;
      } else {
        z = vec2(z_value.x * z_value.x - z_value.y * z_value.y, 2.0 * z_value.x * z_value.y) + seed;
        variable = true;
      }
      result = variable;
    } else {
      result = false;
    }
    if (!result) {
      break;
    }
    steps_1 = steps_value + 1;
  }
  vec2 z_value = z;
  float temp = 0 == steps.mode ? 0.0 : 0.0 + z_value.x;
  float temp_1 = 1 == steps.mode ? temp : temp + z_value.y;
  float shade = 2 == steps.mode ? temp_1 : temp_1 + z_value.x;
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
      color = vec4(z_value, float(steps_1), 1.0);
      break;
    }
  }
}

#version 430

struct Drop {
  vec2 centre;
  float age;
  int period;
};

layout(std140, binding = 0) uniform Block_0_0 {
  Drop member0[4];
} drops;

layout(location = 0) in vec2 point;
layout(location = 0) out vec4 output_1;

void disturb(inout float height, Drop drop, vec2 point) {
  int temp = drop.period == 0 || (3 == -2147483648 && drop.period == -1) ? 1 : drop.period;
  height += sin(distance(point, drop.centre) - drop.age) / float(1 + (3 - 3 / temp * temp));
}

void main() {
  float height = 0.0;
  int i = 0;
  while (true) {
    disturb(height, drops.member0[min(uint(i), 3u)], point);
    i++;
    if (i >= 3) {
      break;
    }
  }
  output_1 = height > 0.0 ? vec4(height) : vec4(0.0, 0.0, -height, 1.0);
}

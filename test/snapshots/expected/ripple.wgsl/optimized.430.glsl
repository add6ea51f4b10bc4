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

void main() {
  float height = 0.0;
  int i = 0;
  while (true) {
    Drop drops_value = drops.member0[min(uint(i), 3u)];
    int temp = drops_value.period == 0 || (3 == -2147483648 && drops_value.period == -1) ? 1 : drops_value.period;
    height += sin(distance(point, drops_value.centre) - drops_value.age) / float(1 + (3 - 3 / temp * temp));
    int temp_1 = i + 1;
    i = temp_1;
    if (temp_1 >= 3) {
      break;
    }
  }
  output_1 = height > 0.0 ? vec4(height) : vec4(0.0, 0.0, -height, 1.0);
}

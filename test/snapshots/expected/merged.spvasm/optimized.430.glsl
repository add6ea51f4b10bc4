#version 430

layout(location = 0) in float start;
layout(location = 0) out float result;

void main() {
  float variable = 1.0;
  float variable_1 = 1.0;
  while (variable_1 < start) {
    float temp = variable + variable_1;
    variable = variable_1;
    variable_1 = temp;
  }
  result = variable;
}

#include <metal_stdlib>
using namespace metal;

struct FragmentInput {
  float start [[user(locn0)]];
};

struct FragmentOutput {
  float result [[color(0)]];
};

fragment FragmentOutput main0(FragmentInput in [[stage_in]]) {
  FragmentOutput out = {};
  float variable = 1.0;
  float variable_1 = 1.0;
  while (variable_1 < in.start) {
    float temp = variable + variable_1;
    variable = variable_1;
    variable_1 = temp;
  }
  out.result = variable;
  return out;
}

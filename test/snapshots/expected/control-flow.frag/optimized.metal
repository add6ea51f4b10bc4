#include <metal_stdlib>
using namespace metal;

struct Steps {
  int count;
  int mode;
};

struct FragmentInput {
  float2 seed [[user(locn0)]];
};

struct FragmentOutput {
  float4 color [[color(0)]];
};

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  constant Steps& steps [[buffer(0)]]
) {
  FragmentOutput out = {};
  float2 z = in.seed;
  int steps_1 = 0;
  while (true) {
    int steps_value = steps_1;
    bool result;
    if (steps_value < steps.count) {
      float2 z_value = z;
      bool variable;
      if (dot(z_value, z_value) > 4.0) {
        variable = false;
      } else {
        z = float2(z_value.x * z_value.x - z_value.y * z_value.y, 2.0 * z_value.x * z_value.y) + in.seed;
        variable = true;
      }
      result = variable;
    } else {
      result = false;
    }
    if (!result) {
      break;
    }
    steps_1 = int(uint(steps_value) + 1u);
  }
  float2 z_value = z;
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
      out.color = float4(shade);
      break;
    }
    default: {
      out.color = float4(z_value, float(steps_1), 1.0);
      break;
    }
  }
  return out;
}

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

static bool advance(thread float2& z, float2 seed) {
  if (dot(z, z) > 4.0) {
    return false;
  }
  z = float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
  return true;
}

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  constant Steps& steps [[buffer(0)]]
) {
  float2 seed = in.seed;
  FragmentOutput out = {};
  float2 z = seed;
  int steps_1 = 0;
  while (steps_1 < steps.count && advance(z, seed)) {
    steps_1 = int(uint(steps_1) + 1u);
  }
  float shade = 0.0;
  for (int i = 0; i < 3; i++) {
    if (i == steps.mode) {
      continue;
    }
    shade += z[i % 2];
  }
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
      out.color = float4(z, float(steps_1), 1.0);
      break;
    }
  }
  return out;
}

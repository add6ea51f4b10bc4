#include <metal_stdlib>
using namespace metal;

struct Drop {
  float2 centre;
  float age;
  int period;
};

struct FragmentInput {
  float2 point [[user(locn0)]];
};

struct FragmentOutput {
  float4 output [[color(0)]];
};

constant int rings_given [[function_constant(0)]];
constant int rings = is_function_constant_defined(rings_given) ? rings_given : 3;

static bool keeps_going(thread uint2& trips) {
  trips += uint2(1u, uint(trips.x == 0xffffffffu));
  return trips.y != 0xffffffffu;
}

static int remainder_int(int a, int b) {
  int divisor = b == 0 || (a == INT_MIN && b == -1) ? 1 : b;
  return a - a / divisor * divisor;
}

static void disturb(thread float& height, Drop drop, float2 point) {
  height += sin(distance(point, drop.centre) - drop.age) / float(int(1u + uint(remainder_int(rings, drop.period))));
}

fragment FragmentOutput ripple(
  FragmentInput in [[stage_in]],
  constant array<Drop, 4>& drops [[buffer(0)]]
) {
  FragmentOutput out = {};
  float height = 0.0;
  int i = 0;
  uint2 trips = uint2(0u);
  while (keeps_going(trips)) {
    disturb(height, drops[min(uint(i), 3u)], in.point);
    i = int(uint(i) + 1u);
    if (i >= rings) {
      break;
    }
  }
  out.output = height > 0.0 ? float4(height) : float4(0.0, 0.0, -height, 1.0);
  return out;
}

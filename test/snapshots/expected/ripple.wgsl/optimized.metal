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

fragment FragmentOutput ripple(
  FragmentInput in [[stage_in]],
  constant array<Drop, 4>& drops [[buffer(0)]]
) {
  FragmentOutput out = {};
  float height = 0.0;
  int i = 0;
  uint2 trips = uint2(0u);
  while (keeps_going(trips)) {
    Drop drops_value = drops[min(uint(i), 3u)];
    int temp = drops_value.period == 0 || (rings == INT_MIN && drops_value.period == -1) ? 1 : drops_value.period;
    height += sin(distance(in.point, drops_value.centre) - drops_value.age) / float(int(1u + (uint(rings) - uint(rings / temp) * uint(temp))));
    int temp_1 = int(uint(i) + 1u);
    i = temp_1;
    if (temp_1 >= rings) {
      break;
    }
  }
  out.output = height > 0.0 ? float4(height) : float4(0.0, 0.0, -height, 1.0);
  return out;
}

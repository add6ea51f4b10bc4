#ifdef SPEC_CONSTANT_0
static const int rings = SPEC_CONSTANT_0;
#else
static const int rings = 3;
#endif

struct Drop {
  float2 centre;
  float age;
  int period;
};

struct Struct {
  Drop member0[4];
};

struct PixelInput {
  float4 position : SV_Position;
  float2 point_1 : TEXCOORD0;
};

struct PixelOutput {
  float4 output : SV_Target0;
};

ConstantBuffer<Struct> drops : register(b0);

PixelOutput ripple(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float height = 0.0f;
  int i = 0;
  while (true) {
    Drop drops_value = drops.member0[min(uint(i), 3u)];
    int temp = drops_value.period == 0 || (rings == int(0x80000000u) && drops_value.period == -1) ? 1 : drops_value.period;
    height += sin(distance(input.point_1, drops_value.centre) - drops_value.age) / float(1 + (rings - rings / temp * temp));
    int temp_1 = i + 1;
    i = temp_1;
    if (temp_1 >= rings) {
      break;
    }
  }
  output.output = height > 0.0f ? (float4)height : float4(0.0f, 0.0f, -height, 1.0f);
  return output;
}

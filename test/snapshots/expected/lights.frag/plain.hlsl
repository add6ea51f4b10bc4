struct Light {
  float3 direction;
  float power;
  uint isOn;
};

struct PixelInput {
  float4 position : SV_Position;
  float3 normal : TEXCOORD0;
};

struct Light_1 {
  float3 direction;
  float power;
  bool isOn;
};

struct PixelOutput {
  float3 color : SV_Target0;
};

static const float3 TINTS[3] = {
  float3(1.0f, 0.5f, 0.0f),
  float3(0.0f, 1.0f, 0.0f),
  (float3)0.25f
};

cbuffer Scene : register(b0) {
  Light lights[2] : packoffset(c0);
  float weights[3] : packoffset(c4);
  row_major float2x2 spin : packoffset(c7);
  int preset : packoffset(c9);
};

float2x2 inverse_float2x2(float2x2 m) {
  float2x2 rows = float2x2(float2(m[1].y, -m[1].x), float2(-m[0].y, m[0].x));
  float scale = 1.0f / determinant(m);
  return transpose(rows) * scale;
}

float lit_1(float3 direction, PixelInput input) {
  return max(dot(normalize(input.normal), direction), 0.0f);
}

float lit_2(Light_1 light, PixelInput input) {
  return light.isOn ? light.power * lit_1(light.direction, input) : 0.0f;
}

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float sum = 0.0f;
  for (int i = 0; i < 2; i++) {
    Light_1 light = { lights[i].direction, lights[i].power, lights[i].isOn != 0u };
    sum += weights[i] * lit_2(light, input);
  }
  output.color = TINTS[preset] * sum;
  output.color.zx = mul(output.color.xz, inverse_float2x2(spin));
  return output;
}

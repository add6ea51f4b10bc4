struct Light {
  float3 direction;
  float power;
  uint isOn;
};

struct PixelInput {
  float4 position : SV_Position;
  float3 normal : TEXCOORD0;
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

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float3 temp = TINTS[preset] * (0.0f + weights[0] * (lights[0].isOn != 0u ? lights[0].power * max(dot(normalize(input.normal), lights[0].direction), 0.0f) : 0.0f) + weights[1] * (lights[1].isOn != 0u ? lights[1].power * max(dot(normalize(input.normal), lights[1].direction), 0.0f) : 0.0f));
  output.color = temp;
  output.color.zx = mul(temp.xz, inverse_float2x2(spin));
  return output;
}

struct Curve {
  float white;
};

struct PixelInput {
  float4 position : SV_Position;
};

struct PixelOutput {
  float4 result : SV_Target0;
  float depth : SV_Depth;
};

cbuffer Globals : register(b0) {
  float exposure : packoffset(c0);
};

Texture2D<float4> scene : register(t1);

float squared(float value) {
  return value * value;
}

float3 Curve_apply(Curve self, float3 x) {
  return x * (1.0f + x / squared(self.white)) / (1.0f + x);
}

float4 mainBody(float4 position, inout float depth) {
  float4 texel = scene.Load(int3(int2(position.xy), 0));
  if (texel.a < 0.0f) {
    discard;
  }
  Curve curve = { 4.0f };
  depth = frac(fmod(texel.a, 3.0f));
  return float4(saturate(Curve_apply(curve, texel.rgb * exposure)), 1.0f / exposure);
}

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float depth = 0.0f;
  output.result = mainBody(input.position, depth);
  output.depth = depth;
  return output;
}

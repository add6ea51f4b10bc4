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

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float4 texel = scene.Load(int3(int2(input.position.xy), 0));
  if (texel.a < 0.0f) {
    discard;
  }
  float3 temp = texel.rgb * exposure;
  output.result = float4(saturate(temp * (1.0f + temp / 16.0f) / (1.0f + temp)), 1.0f / exposure);
  output.depth = frac(fmod(texel.a, 3.0f));
  return output;
}

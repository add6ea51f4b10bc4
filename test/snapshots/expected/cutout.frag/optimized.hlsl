struct PixelInput {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  centroid float3 inSun : TEXCOORD1;
};

struct PixelOutput {
  float4 color : SV_Target0;
};

Texture2D<float4> leaves : register(t0);
SamplerState leaves_sampler : register(s0);
Texture2DArray<float4> seasons : register(t1);
SamplerState nearest : register(s2);
Texture2D<float4> sun : register(t3);
SamplerComparisonState sun_sampler : register(s3);

PixelOutput main(PixelInput input, bool isFrontFace : SV_IsFrontFace) {
  PixelOutput output = (PixelOutput)0;
  float4 temp = leaves.Sample(leaves_sampler, input.uv);
  output.color = temp;
  if (output.color.a < 0.5f) {
    discard;
  }
  if (isFrontFace) {
    output.color.rgb = temp.rgb * seasons.Sample(nearest, float3(input.uv, 2.0f)).rgb;
  }
  output.color.rgb *= lerp(0.3f, 1.0f, sun.SampleCmp(sun_sampler, input.inSun.xy, input.inSun.z));
  return output;
}

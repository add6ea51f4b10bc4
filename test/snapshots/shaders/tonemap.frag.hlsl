// A template, a method, loose globals, an out parameter, and intrinsics that other languages lack.
float exposure;
Texture2D scene : register(t1);

template <typename T> T squared(T value) { return value * value; }

struct Curve {
  float white;
  float3 apply(float3 x) { return x * (1 + x / squared(white)) / (1 + x); }
};

float4 main(float4 position : SV_Position, out float depth : SV_Depth) : SV_Target {
  float4 texel = scene.Load(int3(position.xy, 0));
  clip(texel.a);
  Curve curve = { 4 };
  depth = frac(fmod(texel.a, 3));
  return float4(saturate(curve.apply(texel.rgb * exposure)), rcp(exposure));
}

// Voronoi cells around points that wander.
cbuffer Frame : register(b0) {
  float2 resolution;
  float time;
};

float2 Hash(float2 cell) {
  float2 mixed = float2(dot(cell, float2(127.1, 311.7)), dot(cell, float2(269.5, 183.3)));
  return frac(sin(mixed) * 4375.85);
}

float4 main(float4 pixel : SV_Position) : SV_Target {
  float2 p = 5 * pixel.xy / resolution.y;
  float nearest = 8, second = 8;
  float2 owner = 0;

  [unroll] for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      float2 cell = floor(p) + float2(x, y);
      float d = distance(p, cell + 0.5 + 0.4 * sin(time + 6.2832 * Hash(cell)));
      second = min(second, max(d, nearest));
      if (d < nearest) {
        nearest = d;
        owner = cell;
      }
    }
  }

  float3 tint = lerp(float3(0.1, 0.6, 0.7), float3(0.9, 0.3, 0.5), Hash(owner).x);
  return float4(tint * smoothstep(0, 0.1, second - nearest) * (1.2 - nearest), 1);
}

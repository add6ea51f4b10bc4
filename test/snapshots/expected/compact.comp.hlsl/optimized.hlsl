struct Particle {
  float3 position;
  float life;
};

struct Counter {
  int count;
};

StructuredBuffer<Particle> particles : register(t0);
RWStructuredBuffer<uint> alive : register(u1);
RWStructuredBuffer<Counter> aliveCounter : register(u4);
RWStructuredBuffer<uint> statistics : register(u2);
RWTexture2D<unorm float4> trails : register(u3);

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  if (!(particles[id.x].life <= 0.0f)) {
    int original;
    InterlockedAdd(aliveCounter[0].count, 1, original);
    alive[uint(original)] = id.x;
    InterlockedMax(statistics[1], asuint(particles[id.x].life));
    trails[uint2(particles[id.x].position.xy)] = (float4)particles[id.x].life;
  }
}

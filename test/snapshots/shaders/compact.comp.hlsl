// Structured, append and byte-address buffers, and a storage image.
struct Particle { float3 position; float life; };
StructuredBuffer<Particle> particles : register(t0);
AppendStructuredBuffer<uint> alive : register(u1);
RWByteAddressBuffer statistics : register(u2);
[[vk::image_format("rgba8")]] RWTexture2D<float4> trails : register(u3);

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Particle particle = particles[id.x];
  if (particle.life <= 0) return;
  alive.Append(id.x);
  statistics.InterlockedMax(4, asuint(particle.life));
  trails[uint2(particle.position.xy)] = particle.life;
}

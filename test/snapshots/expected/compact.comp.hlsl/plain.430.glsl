#version 430

layout(local_size_x = 32) in;

struct Particle {
  vec3 position;
  float life;
};

layout(std430, binding = 0) readonly buffer StructuredBuffer_Particle_0_0 {
  Particle data[];
} particles;

layout(std430, binding = 1) buffer AppendStructuredBuffer_uint_0_1 {
  uint data[];
} alive;

layout(std430, binding = 4) buffer Counter_0_4 {
  int count;
} aliveCounter;

layout(std430, binding = 2) buffer RWByteAddressBuffer_0_2 {
  uint data[];
} statistics;

layout(rgba8, binding = 3) uniform image2D trails;

void mainBody(uvec3 id) {
  Particle particle = particles.data[id.x];
  if (particle.life <= 0.0) {
    return;
  }
  alive.data[uint(atomicAdd(aliveCounter.count, 1))] = id.x;
  atomicMax(statistics.data[1], floatBitsToUint(particle.life));
  imageStore(trails, ivec2(uvec2(particle.position.xy)), vec4(particle.life));
}

void main() {
  mainBody(gl_GlobalInvocationID);
}

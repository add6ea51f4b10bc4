#version 460

layout(local_size_x = 32) in;

struct Particle {
  vec3 position;
  float life;
};

layout(std430, set = 0, binding = 0) readonly buffer StructuredBuffer_Particle {
  Particle data[];
} particles;

layout(std430, set = 0, binding = 1) buffer AppendStructuredBuffer_uint {
  uint data[];
} alive;

layout(std430, set = 0, binding = 4) buffer Counter {
  int count;
} aliveCounter;

layout(std430, set = 0, binding = 2) buffer RWByteAddressBuffer {
  uint data[];
} statistics;

layout(rgba8, set = 0, binding = 3) uniform image2D trails;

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

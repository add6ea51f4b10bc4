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

void main() {
  if (!(particles.data[gl_GlobalInvocationID.x].life <= 0.0)) {
    alive.data[uint(atomicAdd(aliveCounter.count, 1))] = gl_GlobalInvocationID.x;
    atomicMax(statistics.data[1], floatBitsToUint(particles.data[gl_GlobalInvocationID.x].life));
    imageStore(trails, ivec2(uvec2(particles.data[gl_GlobalInvocationID.x].position.xy)), vec4(particles.data[gl_GlobalInvocationID.x].life));
  }
}

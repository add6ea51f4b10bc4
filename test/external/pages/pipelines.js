// Makes a pipeline of each program, on a device that has only what its reflection asks for.
import { computePipeline, deviceDescriptor, renderPipeline } from "../../../dist/reflection.js";

/** By program: "made", the device's complaint, or "no such device". */
export async function makePipelines(gpu, programs, values) {
  const outcomes = {};
  for (const [name, program] of Object.entries(programs)) {
    const adapter = await gpu.requestAdapter();
    const descriptor = deviceDescriptor(program);
    if (!descriptor.requiredFeatures.every((feature) => adapter.features.has(feature))) {
      outcomes[name] = "no such device";
      continue;
    }
    const device = await adapter.requestDevice(descriptor);
    device.pushErrorScope("validation");
    if (program.vertex) {
      device.createRenderPipeline(renderPipeline(device, program, { targets: ["rgba8unorm"] }));
    } else {
      const constants = program.code.includes("override STEP") ? values : {};
      device.createComputePipeline(computePipeline(device, program, { constants }));
    }
    outcomes[name] = (await device.popErrorScope())?.message ?? "made";
    device.destroy();
  }
  return outcomes;
}

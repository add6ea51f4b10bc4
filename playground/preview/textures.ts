// Made-up textures and samplers, of whatever kind a shader's layout asks for.
import type { BindGroupLayoutEntry } from "../../src/api/index.js";

export const SIDE = 128;
const LAYERS: Partial<Record<GPUTextureViewDimension, number>> = {
  cube: 6,
  "cube-array": 6,
  "3d": 16,
};

const FORMATS: Record<string, GPUTextureFormat> = {
  float: "rgba8unorm",
  "unfilterable-float": "rgba8unorm",
  uint: "rgba8uint",
  sint: "rgba8sint",
  depth: "depth16unorm",
};

type Painter = (x: number, y: number, layer: number) => number[];

const checkerboard: Painter = (x, y, layer) =>
  (x ^ y) & 16 ? [232, 232, 232] : [40 + x, 110 + y / 2, 230 - layer * 10];

const PAINTERS: [RegExp, Painter][] = [
  [/normal|bump/i, () => [128, 128, 255]],
  [/noise/i, () => [0, 0, 0].map(() => Math.random() * 255)],
];

function paint(device: GPUDevice, texture: GPUTexture, name: string): void {
  const { width, height, depthOrArrayLayers: layers } = texture;
  const painter = PAINTERS.find(([pattern]) => pattern.test(name))?.[1] ?? checkerboard;
  const bytes = new Uint8Array(width * height * layers * 4).fill(255);
  for (let i = 0; i < bytes.length / 4; i++) {
    const row = Math.floor(i / width);
    bytes.set(painter(i % width, row % height, Math.floor(row / height)), i * 4);
  }
  const layout = { bytesPerRow: width * 4, rowsPerImage: height };
  device.queue.writeTexture({ texture }, bytes, layout, [width, height, layers]);
}

/** As far away as can be, so that nothing is in shadow. */
function clearDepth(device: GPUDevice, texture: GPUTexture): void {
  const encoder = device.createCommandEncoder();
  for (let baseArrayLayer = 0; baseArrayLayer < texture.depthOrArrayLayers; baseArrayLayer++) {
    const view = texture.createView({ dimension: "2d", baseArrayLayer, arrayLayerCount: 1 });
    encoder
      .beginRenderPass({ colorAttachments: [], depthStencilAttachment: clearedDepth(view) })
      .end();
  }
  device.queue.submit([encoder.finish()]);
}

export const clearedDepth = (view: GPUTextureView): GPURenderPassDepthStencilAttachment => ({
  view,
  depthClearValue: 1,
  depthLoadOp: "clear",
  depthStoreOp: "store",
});

/** A picture of the user's, and whether the shader has its bottom row at v = 0. */
export interface Picture {
  readonly image: ImageBitmap;
  readonly flipY: boolean;
}

export function textureFor(
  device: GPUDevice,
  { texture: sampled, storageTexture: stored }: BindGroupLayoutEntry,
  name: string,
  picture: Picture | undefined,
): { texture: GPUTexture; view: GPUTextureView } {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const viewDimension = (sampled ?? stored)?.viewDimension ?? "2d";
  const format = stored?.format ?? FORMATS[sampled?.sampleType ?? "float"];
  const dimension = viewDimension === "1d" || viewDimension === "3d" ? viewDimension : "2d";
  const isPlain = !stored && !sampled?.multisampled;
  const isForPicture = isPlain && viewDimension === "2d" && format === "rgba8unorm";
  const shown = isForPicture && !PAINTERS.some(([own]) => own.test(name)) ? picture : undefined;
  const { width, height } = shown?.image ?? { width: SIDE, height: dimension === "1d" ? 1 : SIDE };
  const texture = device.createTexture({
    size: [width, height, LAYERS[viewDimension] ?? 1],
    dimension,
    format,
    sampleCount: sampled?.multisampled ? 4 : 1,
    usage: stored
      ? STORAGE_BINDING
      : TEXTURE_BINDING | COPY_DST | (dimension === "2d" ? RENDER_ATTACHMENT : 0),
  });
  if (shown) {
    const source = { source: shown.image, flipY: shown.flipY };
    device.queue.copyExternalImageToTexture(source, { texture }, [width, height]);
  } else if (sampled?.sampleType === "depth") clearDepth(device, texture);
  else if (isPlain) paint(device, texture, name);
  return { texture, view: texture.createView({ dimension: viewDimension }) };
}

export function samplerFor(device: GPUDevice, type: GPUSamplerBindingType): GPUSampler {
  const filter = type === "non-filtering" ? "nearest" : "linear";
  return device.createSampler({
    addressModeU: "repeat",
    addressModeV: "repeat",
    addressModeW: "repeat",
    magFilter: filter,
    minFilter: filter,
    compare: type === "comparison" ? "less-equal" : undefined,
  });
}

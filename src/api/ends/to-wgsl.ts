import { writeWgsl } from "../../back/wgsl/index.js";
import type { BackEnd } from "../pipeline.js";

export const toWgsl: BackEnd = ({ module, programBindings }, options, diagnostics) => {
  const {
    wgslFeatures: features,
    minify,
    samplerBindingOffset,
    pushConstants,
    storageFormats,
  } = options;
  return writeWgsl(
    module,
    { features, minify, samplerBindingOffset, pushConstants, storageFormats, programBindings },
    diagnostics,
  );
};

// Makes up in code for what a target lacks: numbers of other widths than 32 bits, texel buffers,
// several views of one buffer, and some kinds of image. Buffers keep their bytes.
//
// It takes a module whose resources are variables that are named where they are used. Few shaders
// need it, so a back end is handed `emulate` by the imports that can afford its size.
import type { TextContext } from "../context.js";
import { storeAsWords } from "../passes/word-buffers.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { replaceImages } from "./images.js";
import { emulateNumbers, findOddBuffers } from "./numbers.js";
import { replaceTexelBuffers } from "./texel-buffers.js";
import { joinViews } from "./views.js";

export function emulate(context: TextContext): void {
  replaceImages(context);
  replaceTexelBuffers(context);
  const buffers = joinViews(context);
  const shared = new Set(buffers.flat());
  for (const buffer of findOddBuffers(context.module))
    if (!shared.has(buffer)) buffers.push([buffer]);
  if (buffers.length > 0)
    storeAsWords(context, buffers, ({ type }) => type.storage !== StorageClass.StorageBuffer);
  emulateNumbers(context);
}

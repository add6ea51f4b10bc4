// Makes up in code for what a target lacks: numbers of other widths than 32 bits, texel buffers,
// several views of one buffer, some kinds of image, and the functions of ballots. They keep their
// results, and buffers their bytes.
//
// It takes a module whose resources are variables that are named where they are used. Few shaders
// need it, so a back end is handed `emulate` by the imports that can afford its size.
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { storeAsWords } from "../passes/word-buffers.js";
import { emulateBallots } from "./ballots.js";
import { replaceImages } from "./images.js";
import { emulateNumbers, findOddBuffers } from "./numbers.js";
import { replaceTexelBuffers } from "./texel-buffers.js";
import { joinViews } from "./views.js";

export function emulate(context: TextContext): void {
  emulateBallots(context.module);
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

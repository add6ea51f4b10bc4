// Vulkan's rules for the outputs that transform feedback captures.
import { Decoration, ExecutionMode, StorageClass } from "../../grammar/enums.generated.js";
import { dataTypeOf } from "../instructions/variables.js";
import { type Decorations, type EntryPoint, findDecoration, type Instruction } from "../module.js";
import type { Type } from "../type.js";
import { rejectInVulkan } from "../violation.js";

/** What all the outputs of one buffer must agree on. */
interface Capture {
  readonly stride: number | undefined;
  readonly stream: number;
}

/** `own` are the decorations of the variable or of one member, which inherits the variable's. */
function checkOutput(
  buffers: Map<number, Capture>,
  variable: Instruction,
  own: Decorations,
  type: Type,
): void {
  const valueOf = (kind: Decoration): number | undefined =>
    findDecoration(own, kind)?.value ?? variable.decoration(kind);
  const offset = findDecoration(own, Decoration.Offset)?.value;
  const number = valueOf(Decoration.XfbBuffer);
  if (offset === undefined || number === undefined) return;
  const alignment = type.widest / 8;
  if (alignment >= 4 && offset % alignment !== 0) {
    const message = `the captured offset ${offset} must be a multiple of ${alignment}`;
    rejectInVulkan(variable, alignment === 8 ? "Offset-04687" : "Offset-04691", message);
  }
  const stride = valueOf(Decoration.XfbStride);
  const stream = valueOf(Decoration.Stream) ?? 0;
  const buffer = buffers.get(number) ?? { stride, stream };
  if (stride !== undefined && (buffer.stride ?? stride) !== stride) {
    rejectInVulkan(variable, "XfbBuffer-04693", `the outputs of buffer ${number} differ in stride`);
  }
  if (buffer.stream !== stream) {
    rejectInVulkan(variable, "Stream-04694", `the outputs of buffer ${number} differ in stream`);
  }
  buffers.set(number, { stride: stride ?? buffer.stride, stream });
}

export function checkTransformFeedback({ variables, modes }: EntryPoint): void {
  if (!modes.has(ExecutionMode.Xfb)) return;
  const buffers = new Map<number, Capture>();
  for (const variable of variables) {
    if (variable.type.storage !== StorageClass.Output) continue;
    const data = dataTypeOf(variable).unarrayed;
    checkOutput(buffers, variable, variable.decorations, data);
    data.declaration.memberDecorations.forEach((own, index) =>
      checkOutput(buffers, variable, own, data.members[index]),
    );
  }
}

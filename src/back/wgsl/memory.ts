// Gives buffers and atomic memory their WGSL types, and redirects every access to them.
import { unsupported } from "../../base/diagnostics.js";
import { decorate, hasDecoration, undecorate } from "../../ir/annotations.js";
import { descend, redirectAccesses } from "../../ir/emit/places.js";
import type { Instruction } from "../../ir/instruction.js";
import { OpTrait } from "../../ir/traits.js";
import { pointerTo, type Type } from "../../ir/types.js";
import { reachedBy } from "../../ir/walk.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { writtenBuffers } from "../text/passes/access.js";
import {
  type Atomics,
  FormFinder,
  StoredAs,
  type StoredForm,
} from "../text/passes/stored-forms.js";
import { placeOf } from "../text/passes/stored-places.js";
import { findAtomics, findCoherent, lowerAtomic, withAtomics } from "./atomics.js";
import type { WgslContext } from "./context.js";

interface Rearranged {
  readonly declared: Type;
  readonly form: StoredForm;
}

/** A buffer is read-only if it is declared so, or if a vertex shader uses it. */
function settleAccess({ module, options, changes }: WgslContext, buffers: Instruction[]): void {
  const written = writtenBuffers(module.functions);
  const { globals } = reachedBy(module, "vertex");
  for (const entry of module.entryPoints)
    if (entry.stage === "vertex")
      globals.push(...buffers.filter((buffer) => changes.isDeclaredUse(entry, buffer)));
  for (const buffer of buffers) {
    const write = written.get(buffer);
    const isForVertex =
      globals.includes(buffer) ||
      options.programBindings?.isUsedByVertex(changes.originOf(buffer).source);
    if (write && isForVertex) {
      unsupported(
        "WebGPU lets a vertex shader use only buffers that no shader writes",
        write.position,
      );
    }
    const { members } = buffer.type.element;
    const isDeclared =
      members.length > 0 && members.every((each) => hasDecoration(each, Decoration.NonWritable));

    if (write) undecorate(buffer, Decoration.NonWritable);
    else if (isDeclared || isForVertex) decorate(buffer, Decoration.NonWritable);
  }
}

function rearrangeGlobals(
  context: WgslContext,
  used: readonly Instruction[],
  atomics: Map<Instruction, Atomics>,
): Map<Instruction, Rearranged> {
  const { declaredTypes } = context.changes;
  const finder = new FormFinder(context);
  const rearranged = new Map<Instruction, Rearranged>();
  const hasStandardLayout = context.mayUse("uniform_buffer_standard_layout");
  // Uniform buffers come first, so that a struct which they share with others is padded for them.
  const isStorage = ({ type }: Instruction): boolean => type.storage === StorageClass.StorageBuffer;
  for (const variable of [...used.filter((each) => !isStorage(each)), ...used.filter(isStorage)]) {
    const { storage, element: declared } = variable.type;
    const isPushed = storage === StorageClass.PushConstant;
    const isUniform = storage === StorageClass.Uniform || (isPushed && !context.isFromWgsl);
    const own = atomics.get(variable);
    if (!isUniform && !isPushed && !isStorage(variable) && !own) continue;
    if (isUniform && hasStandardLayout) context.requires.add("uniform_buffer_standard_layout");
    const { type, form } =
      storage === StorageClass.Workgroup
        ? withAtomics(context.module, declared, own)
        : finder.ofBuffer(declared, own, isUniform && !hasStandardLayout, variable.position);
    if (form.kind === StoredAs.Same) continue;
    if (!declaredTypes.has(variable)) declaredTypes.set(variable, declared);
    variable.type = pointerTo(type, storage);
    rearranged.set(variable, { declared, form });
  }
  return rearranged;
}

export function layOutMemory(context: WgslContext): boolean {
  const { module, scan } = context;
  const buffers = module.globals.filter(({ type }) => type.storage === StorageClass.StorageBuffer);
  if (buffers.length > 0) settleAccess(context, buffers);
  const used = context.usedGlobals();
  // What was WGSL first needs no more coherence than WGSL gives.
  const atomics = findCoherent(context.isFromWgsl ? [] : used);
  if (scan.traits & OpTrait.Atomic) findAtomics(module, atomics);
  const rearranged = rearrangeGlobals(context, used, atomics);
  if (rearranged.size === 0) return false;
  redirectAccesses(
    module,
    (variable) => rearranged.has(variable),
    (builder, variable, path) => {
      const { declared, form } = rearranged.get(variable) as Rearranged;
      return descend(placeOf(builder, declared, form, variable, []), path);
    },
    (instruction, { pointer }, builder) =>
      lowerAtomic(
        builder,
        instruction,
        pointer?.() ?? unsupported("WGSL cannot point into this layout", builder.position),
      ),
  );
  return true;
}

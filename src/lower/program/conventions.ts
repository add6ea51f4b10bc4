// Graphics APIs differ in the range of depth and in which way Y points. These passes make a shader
// that was written for one draw the same under another.
import { unsupported } from "../../base/diagnostics.js";
import { Builder } from "../../ir/builder.js";
import { gather, lanesOf } from "../../ir/emit/lanes.js";
import { keepingNames } from "../../ir/emit/names.js";
import { term } from "../../ir/emit/term.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { fixedIndex, indicesOf, rootOf } from "../../ir/pointers.js";
import { F32, VOID, withoutArrays } from "../../ir/types.js";
import { builtInIn } from "../../ir/varyings.js";
import { contains, reachableFrom, reachedBy, rewrite } from "../../ir/walk.js";
import { BuiltIn, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { deriveInput } from "../shared/derived-inputs.js";
import { CANVAS, readHostValue } from "./host-blocks.js";

export interface Conventions {
  /** Clip-space depth runs from 0 to w, and not from -w. */
  readonly depthStartsAtZero: boolean;
  /** The clip-space Y that the first row of a render target has. */
  readonly firstRowY: 1 | -1;
  readonly showsFirstRowAtTop: boolean;
  /** Which vertex of a primitive gives a flat varying its value. */
  readonly flatVertex: "first" | "last";
  /** `FragCoord` counts from the last row, as a shader can ask of OpenGL. */
  readonly countsFromLastRow?: boolean;
}

export const OPENGL: Conventions = {
  depthStartsAtZero: false,
  firstRowY: -1,
  showsFirstRowAtTop: false,
  flatVertex: "last",
};
export const VULKAN: Conventions = {
  depthStartsAtZero: true,
  firstRowY: -1,
  showsFirstRowAtTop: true,
  flatVertex: "first",
};
/** Direct3D's are the same. */
export const WEBGPU: Conventions = {
  depthStartsAtZero: true,
  firstRowY: 1,
  showsFirstRowAtTop: true,
  flatVertex: "first",
};

/** A texture must hold the same rows, and a canvas must show the same picture. */
export type Surface = "canvas" | "texture";

const Y = 1;
const Z = 2;
const W = 3;

type Adjustment = (builder: Builder, component: (index: number) => Instruction) => void;

/** The output variable that holds a built-in, and the indices that lead to it. */
export function findOutput(
  entry: EntryPoint,
  builtIn: BuiltIn,
): { variable: Instruction; path: number[] } | undefined {
  for (const variable of entry.varyings) {
    if (variable.type.storage !== StorageClass.Output) continue;
    if (builtInIn(variable) === builtIn) return { variable, path: [] };
    const member = withoutArrays(variable.type.element).members.findIndex(
      (each) => builtInIn(each) === builtIn,
    );
    if (member >= 0) return { variable, path: [member] };
  }
  return undefined;
}

/** Runs at the moment that a vertex is finished, so that the shader still reads what it wrote. */
export function adjustPosition(
  module: Module,
  adjust: Adjustment,
  entryPoints = module.entryPoints,
): void {
  // Entry points may share functions, and an adjustment must be made once.
  const done = new Set<Instruction>();
  for (const entry of entryPoints) {
    const position = findOutput(entry, BuiltIn.Position);
    if (!position) continue;
    const adjustBefore = (fn: Instruction, ops: readonly Op[]): void => {
      if (done.has(fn)) return;
      done.add(fn);
      rewrite(module, fn, ({ op }, builder) => {
        if (!ops.includes(op as Op)) return undefined;
        adjust(builder, (component) =>
          builder.access(
            position.variable,
            [...position.path, component].map((index) => module.int(index)),
          ),
        );
        return undefined;
      });
    };
    if (entry.stage === "geometry") {
      for (const fn of reachableFrom(module, [entry.fn]).functions)
        adjustBefore(fn, [Op.EmitVertex, Op.EmitStreamVertex]);
    } else if (entry.stage === "vertex" || entry.stage === "tess-evaluation") {
      const end = new Builder(module, bodyOf(entry.fn));
      end.position = entry.fn.position;
      if (!end.isClosed()) end.emit(Op.Return, VOID, []);
      adjustBefore(entry.fn, [Op.Return]);
    } else if (entry.stage === "mesh") {
      unsupported("the positions of a mesh shader cannot be adjusted", entry.fn.position);
    }
  }
}

export function invertY(module: Module, entryPoints = module.entryPoints): void {
  const negate: Adjustment = (builder, component) => {
    const y = component(Y);
    builder.store(y, builder.emit(Op.FNegate, F32, [builder.load(y)]));
  };
  adjustPosition(module, negate, entryPoints);
}

function remapDepth(module: Module, startsAtZero: boolean): void {
  adjustPosition(module, (builder, component) => {
    const pointer = component(Z);
    const z = builder.load(pointer);
    const w = builder.load(component(W));
    const apply = (op: Op, a: Instruction, b: Instruction): Instruction =>
      builder.emit(op, F32, [a, b]);
    builder.store(
      pointer,
      startsAtZero
        ? apply(Op.FMul, apply(Op.FAdd, z, w), module.filled(F32, 0.5))
        : apply(Op.FSub, apply(Op.FMul, z, module.filled(F32, 2)), w),
    );
  });
}

function mirrorDerivatives(module: Module): void {
  const rewriter = keepingNames(({ op, type, operands }, builder) =>
    op === Op.DPdy || op === Op.DPdyFine || op === Op.DPdyCoarse
      ? builder.emit(Op.FNegate, type, [builder.emit(op, type, operands)])
      : undefined,
  );
  for (const fn of reachedBy(module, "fragment").functions) rewrite(module, fn, rewriter);
}

/** Makes a fragment's place count rows from the other edge, if its row is read. */
function mirrorPlace(module: Module, place: Instruction): void {
  const readsRow = ({ op, operands: [pointer, source] }: Instruction): boolean => {
    const read = op === Op.Load ? pointer : op === Op.CopyMemory && source;
    if (!read || rootOf(read) !== place) return false;
    return indicesOf(read).every((index) => (fixedIndex(index, 4) ?? Y) === Y);
  };
  if (!reachedBy(module).functions.some((fn) => contains(bodyOf(fn), readsRow))) return;
  deriveInput(module, place, (builder) => {
    const lanes = lanesOf(builder.load(place));
    // No shader can learn the height of what it draws to.
    const height = term(builder, readHostValue(builder, CANVAS, "height"));
    lanes[Y] = { source: height.minus(gather(builder, [lanes[Y]])).value, index: 0 };
    return gather(builder, lanes);
  });
}

export function keepConventions(
  module: Module,
  from: Conventions,
  to: Conventions,
  surface: Surface,
): void {
  const isMirrored = surface === "canvas" && from.showsFirstRowAtTop !== to.showsFirstRowAtTop;
  const { countsFromLastRow = false } = from;
  if (isMirrored) mirrorDerivatives(module);
  if (isMirrored !== countsFromLastRow)
    for (const place of module.globals.filter((each) => builtInIn(each) === BuiltIn.FragCoord))
      mirrorPlace(module, place);
  if ((from.firstRowY !== to.firstRowY) !== isMirrored) invertY(module);
  if (from.depthStartsAtZero !== to.depthStartsAtZero) remapDepth(module, to.depthStartsAtZero);
}

// A control shader is one function, whose invocations share their outputs and wait at barriers.
// A hull shader is two: one gives a control point, and the other the constants of the patch. Each of
// those runs as much of the source's function as it needs, for one invocation after another, and a
// compiler drops what it does not use.

import { NOWHERE } from "../../../base/sources.js";
import { Builder } from "../../../ir/builder.js";
import { repeat } from "../../../ir/emit/control.js";
import { type Block, bodyOf, Instruction } from "../../../ir/instruction.js";
import { indicesOf, isPlace, rootOf } from "../../../ir/pointers.js";
import { isHandle, Type, TypeKind, U32, VOID, withoutArrays } from "../../../ir/types.js";
import { builtInIn, isArrayed } from "../../../ir/varyings.js";
import { contains, reachedBy, walk, walkModule } from "../../../ir/walk.js";
import { BuiltIn, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { isSharedWrite } from "../../text/passes/early-tests.js";
import { HlslContext } from "../context.js";

export interface Hull {
  /** Of the control points. */
  readonly count: number;
  /** The number of the invocation that is being run. */
  readonly invocation: Instruction;
  /** The parameter with the number of the control point to give. */
  readonly ownId: Instruction;
  /** An array of them if invocations share them, and else that of the one being run. */
  readonly points: Instruction;
  readonly constants: Instruction;
}

const isBarrier = ({ op }: Instruction): boolean => op === Op.ControlBarrier;

function isOwnIndex({ op, operands }: Instruction): boolean {
  if (op === Op.Bitcast || op === Op.CopyObject) return isOwnIndex(operands[0]);
  return op === Op.Load && builtInIn(operands[0]) === BuiltIn.InvocationId;
}

/** Whether an invocation may see what another has written. */
export function sharesControlPoints({ module, entry }: HlslContext): boolean {
  const readsOther = ({ op, operands: [pointer] }: Instruction): boolean => {
    if (op !== Op.Load || pointer.type.storage !== StorageClass.Output) return false;
    const [index] = indicesOf(pointer);
    return isArrayed(rootOf(pointer), entry.stage) && !(index && isOwnIndex(index));
  };
  return module.functions.some((fn) =>
    contains(bodyOf(fn), (each) => isBarrier(each) || readsOther(each)),
  );
}

/** Makes a function of the code between each two barriers. What outlives one waits in an array. */
function splitAtBarriers(
  context: HlslContext,
  { count, invocation, points, constants }: Hull,
): Instruction[] {
  const { module, entry } = context;
  const { fn } = entry;
  const phases: Block[] = [[]];
  for (const each of bodyOf(fn)) {
    if (isBarrier(each)) phases.push([]);
    else phases[phases.length - 1].push(each);
  }
  fn.name = "shade";
  if (phases.length === 1) return [fn];
  const privates = reachedBy(module).globals.filter(
    (each) =>
      each.type.storage === StorageClass.Private && ![invocation, points, constants].includes(each),
  );
  const phaseOf = new Map(phases.flatMap((block, i) => block.map((each) => [each, i] as const)));
  const homes = new Map<Instruction, Instruction>();
  const homeOf = (builder: Builder, kept: Instruction): Instruction => {
    const type = kept.op === Op.Variable ? kept.type.element : kept.type;
    if (!homes.has(kept))
      homes.set(
        kept,
        module.addGlobal(
          `${kept.name || "value"}_saved`,
          module.arrayOf(type, count),
          StorageClass.Private,
          NOWHERE,
        ),
      );
    return builder.access(homes.get(kept) as Instruction, [builder.load(invocation)]);
  };

  // From the last phase back, so that each knows what the later ones need.
  module.functions = module.functions.filter((each) => each !== fn);
  const functions = phases.map((_, i) =>
    module.addFunction(`shade_${i + 1}`, VOID, [], fn.position),
  );
  for (let i = phases.length - 1; i >= 0; i--) {
    const builder = new Builder(module, bodyOf(functions[i]));
    builder.position = fn.position;
    const copies = new Map<Instruction, Instruction>();
    const neededLater = [...homes.keys()].filter((kept) => (phaseOf.get(kept) ?? Infinity) <= i);
    const restored = (value: Instruction): Instruction => {
      if ((phaseOf.get(value) ?? i) >= i) return value;
      let copy = copies.get(value);
      if (copy) return copy;
      if (value.op === Op.Variable)
        copy = builder.variable(
          value.name,
          value.type.element,
          builder.load(homeOf(builder, value)),
        );
      else if (isPlace(value) || isHandle(value.type))
        copy = builder.emit(value.op, value.type, value.operands.map(restored));
      else copy = builder.load(homeOf(builder, value));
      copies.set(value, copy);
      return copy;
    };
    if (i > 0)
      for (const each of privates) builder.store(each, builder.load(homeOf(builder, each)));
    walk(phases[i], (each) => {
      if (each.op === Op.Return && i < phases.length - 1)
        context.refuse("return before a hull shader's barrier", each.position);
      each.operands = each.operands.map(restored);
    });
    builder.block.push(...phases[i]);
    if (i === phases.length - 1) continue;
    for (const kept of [...privates, ...neededLater]) {
      if (kept.op !== Op.Variable) {
        if (phaseOf.get(kept) === i) builder.store(homeOf(builder, kept), kept);
      } else if (privates.includes(kept) || phaseOf.get(kept) === i || copies.has(kept)) {
        builder.store(homeOf(builder, kept), builder.load(restored(kept)));
      }
    }
  }
  return functions;
}

export function splitHull(context: HlslContext, hull: Hull): void {
  const { module, entry } = context;
  const { count, invocation, ownId, points, constants } = hull;
  const { position } = entry.fn;
  const phases = splitAtBarriers(context, hull);
  walkModule(module, (each) => {
    if (isBarrier(each))
      context.refuse("barrier in a hull shader's branch, loop or function", each.position);
    if (isSharedWrite(each))
      context.refuse("way for this hull shader to write memory only once", each.position);
  });
  const start = (name: string, type: Type): [Instruction, Builder] => {
    const fn = module.addFunction(name, type, [], position);
    return [fn, Object.assign(new Builder(module, bodyOf(fn)), { position })];
  };
  const runAll = (builder: Builder): void => {
    for (const phase of phases) {
      repeat(builder, module.arrayOf(U32, count), (index) => {
        builder.store(invocation, index);
        builder.emit(Op.FunctionCall, VOID, [phase]);
      });
    }
  };

  const [patchFunction, ofPatch] = start("patch_constants", constants.type.element);
  runAll(ofPatch);
  ofPatch.emit(Op.ReturnValue, VOID, [ofPatch.load(constants)]);
  context.patchFunction = patchFunction;

  const isShared = points.type.element.kind === TypeKind.Array;
  const [main, ofPoint] = start(entry.name, withoutArrays(points.type.element));
  if (isShared) {
    runAll(ofPoint);
  } else {
    ofPoint.store(invocation, ofPoint.load(ownId));
    ofPoint.emit(Op.FunctionCall, VOID, [phases[0]]);
  }
  ofPoint.emit(Op.ReturnValue, VOID, [
    ofPoint.load(isShared ? ofPoint.access(points, [ofPoint.load(ownId)]) : points),
  ]);
  entry.fn = main;
}

// Turns inputs into an entry point's parameters, and outputs into its result. A varying that other
// functions use becomes a private variable, which the entry point copies in or out.
import { unsupported } from "../../base/diagnostics.js";
import type { Stage } from "../../base/stage.js";
import { decorate, decorationValue, hasDecoration } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { gather, type Lane, lanesOf, slice } from "../../ir/emit/lanes.js";
import { keepingNames } from "../../ir/emit/names.js";
import { accessPath, extractPath } from "../../ir/emit/paths.js";
import { canReachEnd } from "../../ir/flow.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import {
  childCount,
  childType,
  F32,
  Member,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  vectorOf,
  VOID,
} from "../../ir/types.js";
import { builtInIn, isVarying, locationCount } from "../../ir/varyings.js";
import { reachableFrom, rewrite, rewriteModule, walk } from "../../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { FIXED_INPUTS } from "./built-in-values.js";
import type { Context } from "./context.js";
import { type Leaf, Slots } from "./varyings.js";

const OUTPUT_STRUCTS: Partial<Record<Stage, string>> = {
  vertex: "VertexOutput",
  fragment: "FragmentOutput",
};

const locationOf = (variable: Instruction): number | undefined =>
  decorationValue(variable, Decoration.Location);

function shareLocation(a: Instruction, b: Instruction): boolean {
  const distance = Number(locationOf(a)) - Number(locationOf(b));
  return distance < locationCount(b.type.element) && -distance < locationCount(a.type.element);
}

/** Whether a variable is one slot, just as it is. */
const isDirect = (variable: Instruction, [leaf]: readonly Leaf[]): boolean =>
  leaf?.path.length === 0 && leaf.slot.type.element === variable.type.element;

function checkDualSource(slots: readonly Instruction[], second: Instruction): void {
  const targets = slots.filter((slot) => builtInIn(slot) === undefined);
  const fits = (slot: Instruction): boolean => slot.type === second.type && !locationOf(slot);
  if (targets.length !== 2 || !targets.every(fits))
    unsupported(
      "WebGPU's dual-source blending needs just two outputs, of one type and at location 0",
      second.position,
    );
}

class EntryLowering {
  private readonly inputs: Slots;
  private readonly outputs: Slots;
  private readonly prologue: Builder;
  private readonly parameters = new Map<Instruction, Instruction>();
  /** What the loads of an input give. */
  private readonly values = new Map<Instruction, Instruction>();
  /** Where an output is kept: a local or private variable, or a member of the result. */
  private readonly places = new Map<Instruction, { base: Instruction; path: Instruction[] }>();
  private result: Instruction | undefined = undefined;

  constructor(
    private readonly context: Context,
    private readonly entry: EntryPoint,
    /** The varyings that functions other than entry points use. */
    private readonly shared: ReadonlySet<Instruction>,
  ) {
    this.inputs = new Slots(context, StorageClass.Input, entry.stage);
    this.outputs = new Slots(context, StorageClass.Output, entry.stage);
    this.prologue = new Builder(context.module);
    this.prologue.position = entry.fn.position;
  }

  lower(used: ReadonlySet<Instruction>): void {
    const { entry, inputs, outputs } = this;
    const varyings = [...new Set([...entry.varyings, ...[...used].filter(isVarying)])];
    const declared = varyings.filter((each) => each.type.storage === StorageClass.Input);
    const read = declared.filter((each) => used.has(each));
    const written = varyings.filter((each) => each.type.storage === StorageClass.Output);
    // The stages must agree on a location's type, even if one reads only its first components.
    for (const variable of declared) {
      const isNeeded =
        used.has(variable) ||
        (hasDecoration(variable, Decoration.Component) &&
          read.some((other) => shareLocation(variable, other)));
      if (isNeeded && FIXED_INPUTS[builtInIn(variable) as BuiltIn] === undefined)
        inputs.add(variable);
    }
    this.addOutputs(written, used);
    this.declareParameters();
    for (const variable of read) this.receive(variable);
    this.declareResult(written.filter((each) => used.has(each)));
    entry.varyings = [...inputs.list, ...outputs.list];
    this.rewriteBody();
  }

  private addOutputs(variables: Instruction[], used: ReadonlySet<Instruction>): void {
    const { entry, outputs } = this;
    if (entry.stage === "vertex") {
      outputs.add(
        variables.find((each) => builtInIn(each) === BuiltIn.Position) ?? this.unwrittenPosition(),
      );
    }
    for (const variable of variables) {
      const builtIn = builtInIn(variable);
      if (builtIn === BuiltIn.Position || builtIn === BuiltIn.PointSize) continue;
      // The next stage may read a varying that this one never writes.
      if (builtIn === undefined || used.has(variable)) outputs.add(variable);
    }
  }

  private unwrittenPosition(): Instruction {
    const type = pointerTo(vectorOf(F32, 4), StorageClass.Output);
    const variable = this.context.module.create(Op.Variable, type, [], this.entry.fn.position);
    decorate(variable, Decoration.BuiltIn, BuiltIn.Position);
    return variable;
  }

  private declareParameters(): void {
    const { module, attributes, carriers } = this.context;
    this.entry.fn.operands = this.inputs.list.map((slot) => {
      const parameter = module.create(Op.FunctionParameter, slot.type.element, [], slot.position);
      parameter.name = slot.name;
      attributes.set(parameter, this.inputs.attributesOf(slot, false));
      carriers.set(slot, parameter);
      this.parameters.set(slot, parameter);
      return parameter;
    });
  }

  private receive(variable: Instruction): void {
    const { prologue } = this;
    const leaves = this.inputs.leaves.get(variable);
    const type = variable.type.element;
    let next = 0;
    const assemble = (part: Type, depth: number): Instruction => {
      const leaf = leaves?.[next];
      if (!leaf)
        return prologue.module.filled(part, FIXED_INPUTS[builtInIn(variable) as BuiltIn] ?? 0);
      if (depth < leaf.path.length) {
        const parts = Array.from({ length: childCount(part) }, (_, i) =>
          assemble(childType(part, i), depth + 1),
        );
        return prologue.construct(part, parts);
      }
      next++;
      const parameter = this.parameters.get(leaf.slot) as Instruction;
      return castTo(prologue, slice(prologue, parameter, leaf.component, part.count), part);
    };
    const value = assemble(type, 0);
    if (this.shared.has(variable)) {
      prologue.store(variable, value);
      if (value.op === Op.FunctionParameter && value.name === variable.name) value.name += "_in";
      return;
    }
    if (value.op === Op.CompositeConstruct) value.name = variable.name;
    this.values.set(variable, value);
  }

  private declareResult(written: Instruction[]): void {
    const { context, entry, outputs, prologue } = this;
    const slots = outputs.list;
    const second = slots.find((slot) => decorationValue(slot, Decoration.Index) === 1);
    const hasDualSource = second !== undefined;
    if (second) {
      checkDualSource(slots, second);
      context.enables.add("dual_source_blending");
    }
    if (slots.length === 1) {
      entry.fn.type = slots[0].type.element;
      context.attributes.set(entry.fn, outputs.attributesOf(slots[0], hasDualSource));
    } else if (slots.length > 1) {
      const members = slots.map(
        ({ name, type, position }) => new Member(name, type.element, position),
      );
      const struct = (entry.fn.type = structOf(OUTPUT_STRUCTS[entry.stage] ?? "Output", members));
      context.structs.isolate(struct);
      slots.forEach((slot, index) => {
        context.attributes.set(members[index], outputs.attributesOf(slot, hasDualSource));
        context.carriers.set(slot, { struct, index });
      });
      this.result = prologue.variable("out", struct);
    }

    for (const variable of written) {
      const leaves = outputs.leaves.get(variable) ?? [];
      if (this.shared.has(variable)) {
        this.places.set(variable, { base: variable, path: [] });
      } else if (this.result && isDirect(variable, leaves)) {
        const path = [context.module.int(slots.indexOf(leaves[0].slot))];
        this.places.set(variable, { base: this.result, path });
      } else {
        const name = isDirect(variable, leaves) ? leaves[0].slot.name : variable.name;
        this.places.set(variable, {
          base: prologue.variable(name, variable.type.element),
          path: [],
        });
      }
    }
  }

  /** The value for each slot whose varyings are not kept in the result already. */
  private collect(builder: Builder): Map<Instruction, Instruction> {
    const { module } = builder;
    const lanes = new Map<Instruction, Lane[]>();
    const values = new Map<Instruction, Instruction>();
    for (const [variable, { base }] of this.places) {
      if (base === this.result) continue;
      for (const { path, type, slot, component } of this.outputs.leaves.get(variable) ?? []) {
        const wanted = slot.type.element;
        const value = builder.load(
          accessPath(
            builder,
            base,
            path.map((i) => module.int(i)),
          ),
        );
        if (type.count === wanted.count) {
          values.set(slot, castTo(builder, value, wanted));
          continue;
        }
        const packed = lanes.get(slot) ?? lanesOf(module.filled(wanted, 0));
        packed.splice(
          component,
          type.count,
          ...lanesOf(castTo(builder, value, vectorOf(wanted.scalar, type.count))),
        );
        lanes.set(slot, packed);
      }
    }
    for (const [slot, packed] of lanes) values.set(slot, gather(builder, packed));
    return values;
  }

  private emitReturn(builder: Builder): Instruction {
    const { module } = builder;
    const slots = this.outputs.list;
    if (!this.result)
      return builder.emit(Op.ReturnValue, VOID, [this.onlyOutput(builder, slots[0])]);
    for (const [slot, value] of this.collect(builder)) {
      builder.store(builder.access(this.result, [module.int(slots.indexOf(slot))]), value);
    }
    return builder.emit(Op.ReturnValue, VOID, [builder.load(this.result)]);
  }

  /** What was stored just before is returned as it is. */
  private onlyOutput(builder: Builder, slot: Instruction): Instruction {
    const last = builder.block.at(-1);
    for (const [variable, { base }] of this.places) {
      const isStored = last?.op === Op.Store && last.operands[0] === base;
      if (!isStored || !isDirect(variable, this.outputs.leaves.get(variable) ?? [])) continue;
      builder.block.pop();
      builder.position = last.position;
      return last.operands[1];
    }
    return this.collect(builder).get(slot) ?? builder.module.null(slot.type.element);
  }

  private rewriteBody(): void {
    const { module } = this.context;
    const { fn } = this.entry;
    const hasResult = fn.type !== VOID;
    if (hasResult && canReachEnd(bodyOf(fn)))
      bodyOf(fn).push(module.create(Op.Return, VOID, [], fn.position));
    const rewriter = keepingNames((instruction, builder) => {
      const { op, operands } = instruction;
      if (op === Op.Return && hasResult) return this.emitReturn(builder);
      for (let i = 0; i < operands.length; i++) {
        if (operands[i].type.storage === StorageClass.Function) continue;
        const root = rootOf(operands[i]);
        const value = this.values.get(root);
        if (value && op === Op.Load) return extractPath(builder, value, indicesOf(operands[i]));
        const place = this.places.get(root);
        if ((value || (place && place.base !== root)) && instruction.type.kind === TypeKind.Pointer)
          return null;
        if (place && place.base !== root) {
          operands[i] = accessPath(builder, place.base, [...place.path, ...indicesOf(operands[i])]);
        }
      }
      return undefined;
    });
    rewrite(module, fn, rewriter);
    fn.blocks[0] = [...this.prologue.block, ...bodyOf(fn)];
  }
}

/** WebGPU's points are one pixel wide, so the size has nowhere to go. */
function dropPointSize({ module, diagnostics }: Context, variable: Instruction): void {
  let isRead = false;
  let warned = false;
  for (const fn of module.functions) {
    walk(bodyOf(fn), ({ op, operands, position }) => {
      if (operands[0] !== variable) return;
      isRead ||= op !== Op.Store;
      if (op !== Op.Store || operands[1].value === 1 || warned) return;
      warned = true;
      diagnostics.warning(
        "ignored-point-size",
        "WebGPU draws every point one pixel wide",
        position,
      );
    });
  }
  if (!isRead)
    rewriteModule(module, ({ operands }) => (operands[0] === variable ? null : undefined));
}

export function lowerEntryPoints(context: Context): void {
  const { module } = context;
  for (const { fn, name } of module.entryPoints) fn.name = name;
  const pointSizes = module.globals.filter((each) => builtInIn(each) === BuiltIn.PointSize);
  for (const variable of pointSizes) dropPointSize(context, variable);

  const entries = module.entryPoints.map(({ fn }) => fn);
  const helpers = module.functions.filter((fn) => !entries.includes(fn));
  const shared = new Set(
    helpers.length > 0 ? reachableFrom(module, helpers).globals.filter(isVarying) : [],
  );
  for (const entry of module.entryPoints) {
    new EntryLowering(context, entry, shared).lower(
      new Set(reachableFrom(module, [entry.fn]).globals),
    );
  }
  module.globals = module.globals.filter(
    (variable) => !isVarying(variable) || shared.has(variable),
  );
  if (shared.size === 0) return;
  const makePrivate = (pointer: Instruction): void => {
    pointer.type = pointerTo(pointer.type.element, StorageClass.Private);
  };
  shared.forEach(makePrivate);
  for (const fn of module.functions) {
    walk(bodyOf(fn), (pointer) => isVarying(pointer) && makePrivate(pointer));
  }
}

// Turns inputs into an entry point's parameters, and outputs into its result. A varying that other
// functions use becomes a private variable, which the entry point copies in or out.
import { mapFlat, mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { decorate, hasDecoration } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { wrapEntry } from "../../../ir/emit/control.js";
import { gather, type Lane, lanesOf, slice } from "../../../ir/emit/lanes.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { accessPath, extractPath } from "../../../ir/emit/paths.js";
import { canReachEnd } from "../../../ir/flow.js";
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { EntryPoint, Module } from "../../../ir/module.js";
import { indicesOf, rootOf } from "../../../ir/pointers.js";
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
} from "../../../ir/types.js";
import { builtInIn, isVarying, locationCount, locationOf } from "../../../ir/varyings.js";
import { reachableFrom, rewrite } from "../../../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { type BuiltInRule, type Leaf, Slots } from "./slots.js";
import { makePrivate } from "./varying-parts.js";

const OUTPUT_STRUCTS: Partial<Record<Stage, string>> = {
  vertex: "VertexOutput",
  fragment: "FragmentOutput",
};

/**
 * For a target that takes some inputs, and every output, only as members of a struct. Such a target
 * also has a size for points.
 */
export interface EntryForm {
  /** Whether an input's slot is a member. Any other is a parameter. */
  readonly isMember: (slot: Instruction) => boolean;
}

function shareLocation(a: Instruction, b: Instruction): boolean {
  const distance = Number(locationOf(a)) - Number(locationOf(b));
  return distance < locationCount(b.type.element) && -distance < locationCount(a.type.element);
}

/** Whether a variable is one slot, just as it is. */
const isDirect = (variable: Instruction, [leaf]: readonly Leaf[]): boolean =>
  leaf?.path.length === 0 && leaf.slot.type.element === variable.type.element;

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
    private readonly context: TextContext,
    private readonly entry: EntryPoint,
    /** The varyings that functions other than entry points use. */
    private readonly shared: ReadonlySet<Instruction>,
    builtInRule: BuiltInRule,
    private readonly form: EntryForm | undefined,
  ) {
    this.inputs = new Slots(context, StorageClass.Input, entry.stage, builtInRule);
    this.outputs = new Slots(context, StorageClass.Output, entry.stage, builtInRule);
    this.prologue = new Builder(context.module);
    this.prologue.position = entry.fn.position;
  }

  lower(used: ReadonlySet<Instruction>): void {
    const { entry, inputs, outputs } = this;
    const varyings = [...new Set(entry.varyings.concat([...used].filter(isVarying)))];
    const declared = varyings.filter((each) => each.type.storage === StorageClass.Input);
    const read = declared.filter((each) => used.has(each));
    const written = varyings.filter((each) => each.type.storage === StorageClass.Output);
    const isUsed = (variable: Instruction): boolean =>
      used.has(variable) || Boolean(entry.uses?.uses(variable));

    // The stages must agree on a location's type, even if one reads only its first components.
    const isTaken = (variable: Instruction): boolean =>
      this.context.isFromWgsl ||
      isUsed(variable) ||
      (hasDecoration(variable, Decoration.Component) &&
        read.some((other) => shareLocation(variable, other)));
    // An attribute that nothing reads still has its place in a vertex buffer.
    const isAttribute = (variable: Instruction): boolean =>
      entry.stage === "vertex" && builtInIn(variable) === undefined;
    for (const variable of declared)
      if (isTaken(variable) || isAttribute(variable)) inputs.add(variable, used.has(variable));
    this.addOutputs(written, isUsed);
    for (const [variable, leaves] of [...inputs.leaves, ...outputs.leaves]) {
      const { carried } = this.context.changes;
      for (const { slot } of leaves) carried.set(slot, carried.get(slot) || isUsed(variable));
    }

    const taken = mapFlat(
      declared.filter(isTaken),
      (variable) => inputs.leaves.get(variable) ?? [],
    );
    // A parameter would hide the private variable of its name, where a member does not.
    const isGrouped = read.some((variable) => isAttribute(variable) && this.shared.has(variable));
    this.declareParameters(
      [...new Set(mapped(taken, ({ slot }) => slot))],
      this.form?.isMember ?? (() => isGrouped),
    );
    for (const variable of read) this.receive(variable);
    this.declareResult(written.filter((each) => used.has(each)));
    entry.varyings = inputs.list.concat(outputs.list);
    this.rewriteBody();
  }

  private addOutputs(variables: Instruction[], isUsed: (variable: Instruction) => boolean): void {
    const { entry, outputs } = this;
    if (entry.stage === "vertex") {
      outputs.add(
        variables.find((each) => builtInIn(each) === BuiltIn.Position) ?? this.unwrittenPosition(),
        true,
      );
    }
    for (const variable of variables) {
      const builtIn = builtInIn(variable);
      if (builtIn === BuiltIn.Position || (builtIn === BuiltIn.PointSize && !this.form)) continue;
      // The next stage may read a varying that this one never writes.
      if (builtIn === undefined || isUsed(variable)) outputs.add(variable, true);
    }
  }

  private unwrittenPosition(): Instruction {
    const type = pointerTo(vectorOf(F32, 4), StorageClass.Output);
    const variable = this.context.module.create(Op.Variable, type, [], this.entry.fn.position);
    decorate(variable, Decoration.BuiltIn, BuiltIn.Position);
    return variable;
  }

  /** A struct with a member for each slot. */
  private declareStruct(name: string, slots: readonly Instruction[]): Type {
    const { structs, carried, carriers } = this.context;
    const struct = structOf(
      name,
      mapped(slots, (slot) => new Member(slot.name, slot.type.element, slot.position)),
    );
    structs.isolate(struct);
    slots.forEach((slot, index) => {
      carried.set(struct.members[index], slot);
      carriers.set(slot, { struct, index });
    });
    return struct;
  }

  private declareParameters(slots: readonly Instruction[], isMember: EntryForm["isMember"]): void {
    const { module, carried, carriers } = this.context;
    const { fn, stage } = this.entry;
    const declare = (name: string, type: Type, position: Position): Instruction => {
      const parameter = module.create(Op.FunctionParameter, type, [], position);
      parameter.name = name;
      fn.operands = [...fn.operands, parameter];
      return parameter;
    };
    const members = slots.filter(isMember);
    const name = stage === "vertex" ? "VertexInput" : "FragmentInput";
    const group =
      members.length > 0 && declare("in", this.declareStruct(name, members), fn.position);
    slots.forEach((slot) => {
      if (group && members.includes(slot))
        return this.parameters.set(slot, this.prologue.extract(group, members.indexOf(slot)));
      const parameter = declare(slot.name, slot.type.element, slot.position);
      carried.set(parameter, slot);
      carriers.set(slot, parameter);
      return this.parameters.set(slot, parameter);
    });
  }

  private receive(variable: Instruction): void {
    const { prologue } = this;
    const leaves = this.inputs.leaves.get(variable);
    const type = variable.type.element;
    let next = 0;
    const assemble = (part: Type, depth: number): Instruction => {
      const leaf = leaves?.[next];
      if (!leaf) return prologue.module.filled(part, this.inputs.constants.get(variable) ?? 0);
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
    if (slots.length === 1 && !this.form) {
      entry.fn.type = slots[0].type.element;
      context.carried.set(entry.fn, slots[0]);
    } else if (slots.length > 0) {
      const struct = (entry.fn.type = this.declareStruct(
        OUTPUT_STRUCTS[entry.stage] ?? "Output",
        slots,
      ));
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
        // A colour without alpha is opaque.
        const blank = module.constant(wanted, [0, 0, 0, Number(this.entry.stage === "fragment")]);
        const packed = lanes.get(slot) ?? lanesOf(blank);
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
    fn.blocks[0] = this.prologue.block.concat(bodyOf(fn));
  }
}

/** Gives each entry point a function of its own, which nothing calls. */
function separateEntries(module: Module): void {
  const entries = module.entryPoints;
  const shared = entries.filter((entry) =>
    entries.some((other) => other !== entry && other.fn === entry.fn),
  );
  for (const entry of shared) wrapEntry(module, entry);
  for (const { fn, name } of entries) fn.name = name;
}

export function lowerEntryPoints(
  context: TextContext,
  builtInRule: BuiltInRule,
  form?: EntryForm,
): void {
  const { module } = context;
  separateEntries(module);
  const entries = mapped(module.entryPoints, ({ fn }) => fn);
  const helpers = module.functions.filter((fn) => !entries.includes(fn));
  const shared = new Set(
    helpers.length > 0 ? reachableFrom(module, helpers).globals.filter(isVarying) : [],
  );
  for (const entry of module.entryPoints) {
    const used = new Set(reachableFrom(module, [entry.fn]).globals);
    new EntryLowering(context, entry, shared, builtInRule, form).lower(used);
  }
  module.globals = module.globals.filter(
    (variable) => !isVarying(variable) || shared.has(variable),
  );
  if (shared.size > 0) makePrivate(module, shared);
}

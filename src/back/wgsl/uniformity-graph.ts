// What each value and each point of control flow depends on, as WGSL's uniformity analysis sees it.
import { hasDecoration } from "../../ir/annotations.js";
import { Effect } from "../../ir/effects.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { TypeKind } from "../../ir/types.js";
import { rootOf } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction, FIRST_ARGUMENT, intrinsicName } from "../shared/intrinsics.js";

/** A value or a point in control flow. It is uniform if all that it depends on is. */
export interface Node {
  readonly inputs: Node[];
  /** Set if it can differ between invocations whatever its inputs are. */
  readonly cause?: Instruction;
}

export const nodeOf = (...inputs: (Node | undefined)[]): Node => ({
  inputs: inputs.filter((each) => each !== undefined),
});

/** Everything that some nodes depend on. */
export function closure(starts: readonly Node[]): Set<Node> {
  const reached = new Set(starts);
  for (const node of reached) for (const input of node.inputs) reached.add(input);
  return reached;
}

/** Whether WGSL wants control flow to be uniform here. */
export function isDemanding(instruction: Instruction): boolean {
  const { op } = instruction;
  const isBuiltIn = op === Ir.Intrinsic || (op >= Op.DPdx && op <= Op.FwidthCoarse);
  return isBuiltIn && (effectOfInstruction(instruction) & Effect.Convergent) !== 0;
}

/** What a caller needs to know of a function, by the numbers of its parameters. */
interface Summary {
  readonly control: Node;
  readonly parameters: Node[];
  readonly result: Node;
  /** What it leaves in what its pointer parameters point to. */
  readonly outputs: Node[];
}

/** What a path through a function knows: where it is, and what each local holds. */
interface State {
  control: Node;
  readonly locals: Map<Instruction, Node>;
}

const copyOf = ({ control, locals }: State): State => ({ control, locals: new Map(locals) });

export class Graph {
  /** The places that must be uniform. */
  readonly demands: { instruction: Instruction; control: Node }[] = [];
  /** The loads from memory that can change, of which WGSL has a uniform kind. */
  readonly loads = new Set<Instruction>();
  /** What is stored in each private variable. */
  readonly stores = new Map<Instruction, Node>();
  private readonly values = new Map<Instruction, Node>();
  private readonly summaries = new Map<Instruction, Summary>();
  /** The states that jumps bring to a construct's end or to a loop's continuing block. */
  private readonly breaks = new Map<Instruction, State[]>();
  private readonly continues = new Map<Instruction, State[]>();
  /** The constructs that jumps have left or restarted so far, with the function for a return. */
  private readonly jumps: Instruction[] = [];
  private readonly dependencies = new Map<Node, { starts: Set<Node>; causes: Node[] }>();
  private fn!: Instruction;

  /** Callees come first. */
  add(fn: Instruction, varies: (parameter: Instruction) => boolean): void {
    const state: State = { control: nodeOf(), locals: new Map() };
    const parameters = fn.operands.map((parameter): Node => {
      const node = { inputs: [], cause: varies(parameter) ? parameter : undefined };
      (parameter.type.kind === TypeKind.Pointer ? state.locals : this.values).set(parameter, node);
      return node;
    });
    this.summaries.set(fn, {
      control: state.control,
      parameters,
      result: nodeOf(),
      outputs: parameters.map(() => nodeOf()),
    });
    this.fn = fn;
    const end = this.block(bodyOf(fn), state);
    if (end) this.leave(end, undefined);
  }

  private leave({ control, locals }: State, value: Instruction | undefined): void {
    const { result, outputs } = this.summaries.get(this.fn) as Summary;
    result.inputs.push(nodeOf(control, value && this.values.get(value)));
    this.fn.operands.forEach((parameter, i) =>
      outputs[i].inputs.push(nodeOf(locals.get(parameter))),
    );
  }

  private combine(control: Node, operands: readonly Instruction[]): Node {
    return nodeOf(control, ...operands.map((operand) => this.values.get(operand)));
  }

  /** Gives the state at the block's end, if that can be reached. */
  private block(block: Block, start: State): State | undefined {
    let state: State | undefined = start;
    for (const instruction of block) state &&= this.step(instruction, state);
    return state;
  }

  private step(instruction: Instruction, state: State): State | undefined {
    const { op, operands } = instruction;
    const { control, locals } = state;
    switch (op) {
      case Ir.If:
      case Ir.Switch:
        return this.branch(instruction, state);
      case Ir.Loop:
        return this.loop(instruction, state);
      case Ir.Break:
      case Ir.Continue:
        (op === Ir.Break ? this.breaks : this.continues).get(operands[0])?.push(state);
        this.jumps.push(operands[0]);
        return undefined;
      case Op.Return:
      case Op.ReturnValue:
        this.leave(state, operands[0]);
        this.jumps.push(this.fn);
        return undefined;
      case Op.Variable:
        locals.set(instruction, this.combine(control, operands));
        return state;
      case Op.Store: {
        const root = rootOf(operands[0]);
        const stored = this.combine(control, operands);
        if (locals.has(root))
          locals.set(root, root === operands[0] ? stored : nodeOf(stored, locals.get(root)));
        else if (root.type.storage === StorageClass.Private)
          this.stores.set(root, nodeOf(stored, this.stores.get(root)));
        return state;
      }
      case Op.Load:
        this.values.set(instruction, this.load(instruction, state));
        return state;
      case Op.FunctionCall:
        this.call(instruction, state);
        return state;
    }
    const effect = effectOfInstruction(instruction);
    if (isDemanding(instruction)) this.demands.push({ instruction, control });
    const node = this.combine(control, operands);
    const isAtomicLoad = op === Ir.Intrinsic && intrinsicName(instruction) === "atomicLoad";
    if (isAtomicLoad && operands[FIRST_ARGUMENT].type.storage === StorageClass.Workgroup)
      this.loads.add(instruction);
    this.values.set(instruction, {
      inputs: node.inputs,
      cause: effect === Effect.Pure || op === Ir.Yield ? undefined : instruction,
    });
    return state;
  }

  private load(load: Instruction, { control, locals }: State): Node {
    const root = rootOf(load.operands[0]);
    const address = this.combine(control, load.operands);
    const { storage } = root.type;
    if (storage === StorageClass.Function) return nodeOf(address, locals.get(root));
    const isFixed = storage === StorageClass.Uniform || storage === StorageClass.PushConstant;
    if (isFixed || hasDecoration(root, Decoration.NonWritable)) return address;
    this.loads.add(load);
    return { inputs: [address], cause: load };
  }

  /** A node of a callee, as it is at one call. */
  private instantiate(inner: Node, outer: Map<Node, Node>): Node {
    let known = this.dependencies.get(inner);
    if (!known) {
      // The callee's own starts have callers' nodes as inputs, which are no concern of this call.
      const reached = new Set([inner]);
      for (const node of reached)
        if (!outer.has(node) && !node.cause) node.inputs.forEach((each) => reached.add(each));
      const nodes = [...reached];
      known = {
        starts: new Set(nodes.filter((node) => outer.has(node))),
        causes: nodes.filter(({ cause }) => cause),
      };
      this.dependencies.set(inner, known);
    }
    return {
      inputs: [...known.causes, ...[...known.starts].map((start) => outer.get(start) as Node)],
    };
  }

  private call(call: Instruction, { control, locals }: State): void {
    const [callee, ...args] = call.operands;
    const summary = this.summaries.get(callee) as Summary;
    const outer = new Map([[summary.control, control]]);
    args.forEach((arg, i) =>
      outer.set(summary.parameters[i], nodeOf(control, this.values.get(arg), locals.get(arg))),
    );
    this.values.set(call, this.instantiate(summary.result, outer));
    args.forEach((arg, i) => {
      if (locals.has(arg)) locals.set(arg, this.instantiate(summary.outputs[i], outer));
    });
    for (const [inner, node] of outer) inner.inputs.push(node);
  }

  /** Control is as before a construct again, unless a jump can have left it. */
  private merge(
    construct: Instruction,
    before: State,
    ends: State[],
    firstJump: number,
  ): State | undefined {
    const leaving = this.jumps.splice(firstJump).filter((target) => target !== construct);
    this.jumps.push(...new Set(leaving));
    if (ends.length === 0) return undefined;
    const locals = new Map<Instruction, Node>();
    for (const variable of before.locals.keys()) {
      const nodes = ends.map((end) => end.locals.get(variable) as Node);
      locals.set(variable, nodes.every((node) => node === nodes[0]) ? nodes[0] : { inputs: nodes });
    }
    return {
      control:
        leaving.length === 0 ? before.control : { inputs: ends.map(({ control }) => control) },
      locals,
    };
  }

  private branch(construct: Instruction, before: State): State | undefined {
    const { op, operands, blocks } = construct;
    const firstJump = this.jumps.length;
    const control = this.combine(before.control, operands);
    const ends: State[] = [];
    const yielded = nodeOf(control);
    this.breaks.set(construct, ends);
    for (const arm of op === Ir.If ? blocks : blocks[0].map((clause) => clause.blocks[0])) {
      const state = { ...copyOf(before), control };
      const end = this.block(arm, state);
      if (end) ends.push(end);
      const last = arm.at(-1);
      if (last?.op === Ir.Yield) yielded.inputs.push(nodeOf(this.values.get(last)));
    }
    this.values.set(construct, yielded);
    return this.merge(construct, before, ends, firstJump);
  }

  private loop(loop: Instruction, before: State): State | undefined {
    const firstJump = this.jumps.length;
    const start: State = { control: nodeOf(before.control), locals: new Map() };
    for (const [variable, node] of before.locals) start.locals.set(variable, nodeOf(node));
    const exits: State[] = [];
    const repeats: State[] = [];
    this.breaks.set(loop, exits);
    this.continues.set(loop, repeats);
    const end = this.block(loop.blocks[0], copyOf(start));
    if (end) repeats.push(end);
    const joined = this.merge(this.fn, start, repeats, this.jumps.length);
    if (joined) joined.control = { inputs: repeats.map(({ control }) => control) };
    const again = joined && this.block(loop.blocks[1], joined);
    if (again) {
      start.control.inputs.push(again.control);
      for (const [variable, node] of start.locals)
        node.inputs.push(again.locals.get(variable) as Node);
    }
    return this.merge(loop, before, exits, firstJump);
  }
}

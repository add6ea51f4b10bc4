// What each value and each point of control flow depends on, by the rules of WGSL's uniformity
// analysis and the facts of ir/uniformity.ts. It must be no kinder than those rules, even about paths
// that cannot be taken. Not every browser has the scope of a subgroup, so it uses the workgroup's.
import { mapped } from "../../base/lists.js";
import { hasDecoration } from "../../ir/annotations.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isLocalPointer, rootOf } from "../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import {
  type Collective,
  collectiveNamed,
  type FilterableRule,
  loadsUniformly,
  Spread,
} from "../../ir/uniformity.js";
import { walk } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction, FIRST_ARGUMENT, intrinsicName } from "../text/intrinsics.js";

/** A value or a point in control flow. It is uniform if all that it depends on is. */
export interface Node {
  readonly inputs: Node[];
  /** Set if it can differ between invocations whatever its inputs are. */
  readonly cause: Instruction | undefined;
}

function nodeOf(first?: Node, second?: Node): Node {
  const inputs: Node[] = [];
  if (first) inputs.push(first);
  if (second) inputs.push(second);
  return { inputs, cause: undefined };
}

/** If WGSL wants control flow to be uniform here: the facts of the function that it calls. */
export function collectiveOf(instruction: Instruction): Collective | undefined {
  const { op } = instruction;
  if (op === Ir.Intrinsic) return collectiveNamed(intrinsicName(instruction));
  // All derivatives have the same facts.
  return has(op, OpTrait.Derivative) ? collectiveNamed("dpdx") : undefined;
}

/** That a node must be uniform, for the sake of an instruction. */
export interface Demand {
  readonly instruction: Instruction;
  readonly rule: FilterableRule | undefined;
  readonly node: Node;
}

function isTexelUniform({ operands }: Instruction): boolean {
  const { image } = operands[FIRST_ARGUMENT].type.element;
  return loadsUniformly(StorageClass.Image, image?.access !== "read");
}

/** A loop whose body's end cannot be reached. */
export interface CutLoop {
  readonly loop: Instruction;
  /** Whether a `continue` leads to another trip. */
  readonly repeats: boolean;
  /** What would depend on that end if it could be. */
  readonly tops: readonly Node[];
}

/** What a caller needs to know of a function, by the numbers of its parameters. */
interface Summary {
  readonly control: Node;
  readonly parameters: Node[];
  /** What its pointer parameters point to when it is called. */
  readonly contents: Node[];
  readonly result: Node;
  /** What it leaves in what its pointer parameters point to. */
  readonly outputs: Node[];
}

/** Where paths meet. Each path that arrives adds an input to these nodes. */
interface Join {
  isReached: boolean;
  /** Only those that the paths can have changed, or the work would grow with every other. */
  readonly locals: Map<Instruction, Node>;
}

const joinOf = (variables: readonly Instruction[]): Join => ({
  isReached: false,
  locals: new Map(mapped(variables, (variable) => [variable, nodeOf()])),
});

export class Graph {
  readonly demands: Demand[] = [];
  /** The causes that only read memory which can change. */
  readonly loads = new Set<Instruction>();
  /** What is stored in each private variable. */
  readonly stores = new Map<Instruction, Node>();
  readonly cutLoops: CutLoop[] = [];
  private readonly values = new Map<Instruction, Node>();
  private readonly summaries = new Map<Instruction, Summary>();
  private readonly breaks = new Map<Instruction, Join>();
  private readonly continues = new Map<Instruction, Join>();
  /** The constructs that jumps have left or restarted so far, with the function for a return. */
  private readonly jumps: Instruction[] = [];
  private readonly dependencies = new Map<Node, { starts: Set<Node>; causes: Node[] }>();
  private fn!: Instruction;
  /** Of the path that is being followed: where it is, and what each local holds. */
  private control = nodeOf();
  private readonly locals = new Map<Instruction, Node>();

  /** Callees come first. */
  add(fn: Instruction, varies: (parameter: Instruction) => boolean): void {
    const parameters = fn.operands.map((parameter): Node => ({
      inputs: [],
      cause: varies(parameter) ? parameter : undefined,
    }));
    const contents = parameters.map(() => nodeOf());
    fn.operands.forEach((parameter, i) => {
      this.values.set(parameter, parameters[i]);
      if (isLocalPointer(parameter)) this.locals.set(parameter, contents[i]);
    });
    this.fn = fn;
    this.control = nodeOf();
    this.summaries.set(fn, {
      control: this.control,
      parameters,
      contents,
      result: nodeOf(),
      outputs: parameters.map(() => nodeOf()),
    });
    if (this.block(bodyOf(fn))) this.leave([]);
  }

  private leave(returned: readonly Instruction[]): void {
    const { result, outputs } = this.summaries.get(this.fn) as Summary;
    result.inputs.push(this.combine(returned));
    this.fn.operands.forEach((parameter, i) =>
      outputs[i].inputs.push(nodeOf(this.locals.get(parameter))),
    );
  }

  private combine(operands: readonly Instruction[]): Node {
    const { control } = this;
    // Most values depend on nothing but control flow, and need no node of their own.
    let node = control;
    for (const operand of operands) {
      const value = this.values.get(operand);
      if (!value || value === control) continue;
      if (node === control) node = nodeOf(control, value);
      else node.inputs.push(value);
    }
    return node;
  }

  /** Tells whether its end can be reached, as `step` and the constructs do. */
  private block(block: Block): boolean {
    return block.every((instruction) => this.step(instruction));
  }

  private step(instruction: Instruction): boolean {
    const { op, operands } = instruction;
    const { locals } = this;
    switch (op) {
      case Ir.If:
      case Ir.Switch:
        return this.branch(instruction);
      case Ir.Loop:
        return this.loop(instruction);
      case Ir.Break:
      case Ir.Continue:
        this.arrive((op === Ir.Break ? this.breaks : this.continues).get(operands[0]) as Join);
        this.jumps.push(operands[0]);
        return false;
      case Op.Return:
      case Op.ReturnValue:
        this.leave(operands);
        this.jumps.push(this.fn);
        return false;
      case Op.Variable:
        locals.set(instruction, this.combine(operands));
        return true;
      case Op.Store:
        this.store(operands[0], this.combine(operands));
        return true;
      case Op.Load:
        this.values.set(instruction, this.load(instruction));
        return true;
      case Op.FunctionCall:
        this.call(instruction);
        return true;
    }
    this.values.set(instruction, this.operation(instruction));
    return true;
  }

  private operation(instruction: Instruction): Node {
    const { op, operands } = instruction;
    const node = this.combine(operands);
    const collective = collectiveOf(instruction);
    if (collective) {
      const { rule, result, needsUniformArgument } = collective;
      const demanded = needsUniformArgument ? this.combine(operands.slice(-1)) : this.control;
      this.demands.push({ instruction, rule, node: demanded });
      return result === Spread.Workgroup ? node : { inputs: [node], cause: instruction };
    }
    const effect = effectOfInstruction(instruction);
    if (effect === Effect.Pure || op === Ir.Yield) return node;
    const name = op === Ir.Intrinsic ? intrinsicName(instruction) : "";
    if (name === "textureLoad" && isTexelUniform(instruction)) return node;
    if (name === "textureLoad" || name === "atomicLoad") this.loads.add(instruction);
    return { inputs: [node], cause: instruction };
  }

  private load(load: Instruction): Node {
    const root = rootOf(load.operands[0]);
    const address = this.combine(load.operands);
    if (isLocalPointer(root)) return nodeOf(address, this.locals.get(root));
    const isWritable = !hasDecoration(root, Decoration.NonWritable);
    if (loadsUniformly(root.type.storage, isWritable)) return address;
    this.loads.add(load);
    return { inputs: [address], cause: load };
  }

  private store(pointer: Instruction, stored: Node): void {
    const { locals, stores } = this;
    const root = rootOf(pointer);
    // What is not overwritten stays as uniform as it was.
    if (locals.has(root))
      locals.set(root, root === pointer ? stored : nodeOf(stored, locals.get(root)));
    else if (root.type.storage === StorageClass.Private)
      stores.set(root, nodeOf(stored, stores.get(root)));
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
      cause: undefined,
    };
  }

  private call(call: Instruction): void {
    const { control, locals } = this;
    const [callee, ...args] = call.operands;
    const summary = this.summaries.get(callee) as Summary;
    const outer = new Map([[summary.control, control]]);
    args.forEach((arg, i) => {
      const value = this.combine([arg]);
      outer.set(summary.parameters[i], value);
      if (isLocalPointer(arg))
        outer.set(summary.contents[i], nodeOf(value, locals.get(rootOf(arg))));
    });
    this.values.set(call, nodeOf(control, this.instantiate(summary.result, outer)));
    args.forEach((arg, i) => {
      if (isLocalPointer(arg))
        this.store(arg, nodeOf(this.combine([arg]), this.instantiate(summary.outputs[i], outer)));
    });
    for (const [inner, node] of outer) inner.inputs.push(node);
  }

  /** The locals from outside a construct that it can write. */
  private changedIn({ blocks }: Instruction): Instruction[] {
    const changed = new Set<Instruction>();
    const note = (pointer: Instruction): unknown =>
      this.locals.has(rootOf(pointer)) && changed.add(rootOf(pointer));
    const visit = ({ op, operands }: Instruction): void => {
      if (op === Op.Store) note(operands[0]);
      else if (op === Op.FunctionCall) operands.forEach(note);
    };
    for (const block of blocks) walk(block, visit);
    return [...changed];
  }

  private arrive(join: Join): void {
    join.isReached = true;
    for (const [variable, node] of join.locals) node.inputs.push(this.locals.get(variable) as Node);
  }

  /** Goes on from a join, and tells whether any path leads there. */
  private resume(join: Join): boolean {
    for (const [variable, node] of join.locals) this.locals.set(variable, node);
    return join.isReached;
  }

  /** `follow` takes every path through the construct to `end`, and leaves control as they do. */
  private construct(
    construct: Instruction,
    follow: (start: Join, end: Join, changed: Instruction[]) => void,
  ): boolean {
    const { control, jumps } = this;
    const firstJump = jumps.length;
    const changed = this.changedIn(construct);
    const start = joinOf(changed);
    const end = joinOf(changed);
    this.breaks.set(construct, end);
    this.arrive(start);
    follow(start, end, changed);
    const completes = this.resume(end);
    const leaving = jumps.splice(firstJump).filter((target) => target !== construct);
    jumps.push(...new Set(leaving));
    // Control is as before the construct again, unless a jump can have left it.
    if (leaving.length === 0) this.control = control;
    return completes;
  }

  private branch(construct: Instruction): boolean {
    const { op, operands, blocks } = construct;
    const control = this.combine(operands);
    const yielded = nodeOf(control);
    this.values.set(construct, yielded);
    return this.construct(construct, (start, end) => {
      const ends = nodeOf();
      for (const arm of op === Ir.If ? blocks : blocks[0].map((clause) => clause.blocks[0])) {
        this.resume(start);
        this.control = control;
        if (this.block(arm)) this.arrive(end);
        const last = arm.at(-1);
        if (last?.op === Ir.Yield) yielded.inputs.push(nodeOf(this.values.get(last)));
        ends.inputs.push(this.control);
      }
      this.control = ends;
    });
  }

  private loop(loop: Instruction): boolean {
    return this.construct(loop, (start, _, changed) => {
      const continuing = joinOf(changed);
      this.continues.set(loop, continuing);
      this.resume(start);
      const eachTrip = (this.control = nodeOf(this.control));
      const [body] = loop.blocks;
      if (this.block(body)) {
        this.arrive(continuing);
      } else if (body.at(-1)?.op !== Ir.Continue) {
        const repeats = continuing.isReached;
        this.cutLoops.push({
          loop,
          repeats,
          tops: repeats ? [...start.locals.values()] : [eachTrip],
        });
      }
      if (!this.resume(continuing)) return;
      if (this.block(loop.blocks[1])) this.arrive(start);
      eachTrip.inputs.push(this.control);
    });
  }
}

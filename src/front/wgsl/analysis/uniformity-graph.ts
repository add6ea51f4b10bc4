// Builds one function's uniformity graph. A node is a value or a point in control flow, and an edge
// says "this is uniform only if that is". The rules are the specification's, on the typed tree,
// where a pointer is already the place that it points to.
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Spread } from "../../../ir/uniformity.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  type FunctionDefinition,
  isSelection,
  Kind,
  Role,
  rootVariable,
  type Statement,
  StatementKind,
  type Variable,
} from "../../shared/tree.js";
import type { CollectiveCall } from "../state/model.js";
import { afterLoop, afterSwitch, Behavior } from "./behavior.js";
import { mentionedIn } from "./mentions.js";
import { forEachDifference, type Slots, valueAt, withValue } from "./slots.js";

export class Node {
  /** The search that last reached it, and the node from which it did. */
  search = 0;
  previous: Node | undefined = undefined;
  /** Set if it is not uniform whatever else is. */
  isSource = false;

  constructor(
    readonly edges: Node[],
    /** If it is a step worth showing to the user: what to say, and where. */
    readonly note = "",
    readonly position: Position = 0,
  ) {}
}

export function sourceNode(note: string, position: Position): Node {
  const node = new Node([], note, position);
  node.isSource = true;
  return node;
}

/** That a node must be uniform, for the sake of a built-in call here or in a callee. */
export interface Demand {
  readonly node: Node;
  readonly collective: CollectiveCall;
  /** Whether it is the built-in's argument that must be uniform, and not its control flow. */
  readonly isOfArgument: boolean;
  /** If a callee passed it on: the call, and what the callee demanded. */
  readonly via?: { readonly name: string; readonly position: Position; readonly inner: Demand };
}

/** What a function's caller supplies, by number: 0 is control flow, and each parameter has two. */
const CONTROL_INPUT = 0;
export const valueInput = (parameter: number): number => 1 + 2 * parameter;
export const contentsInput = (parameter: number): number => 2 + 2 * parameter;

/** What one of a function's outputs depends on. */
export interface Dependence {
  readonly inputs: readonly number[];
  /** Set if it is never uniform. */
  readonly source: Node | undefined;
}

export interface Summary {
  /** By input. */
  readonly demands: (Demand | undefined)[];
  readonly result: Dependence;
  /** By parameter: what one that points into `function` points to afterwards. */
  readonly contents: (Dependence | undefined)[];
}

export interface Program {
  /** Among which invocations a value must be the same to count as uniform. */
  readonly scope: Spread;
  readonly collectives: ReadonlyMap<Expression, CollectiveCall>;
  readonly isDemanding: (collective: CollectiveCall) => boolean;
  readonly summaries: ReadonlyMap<FunctionDefinition, Summary>;
  /** Variables at module scope and pointer parameters, whose memory another invocation may change. */
  readonly mutable: ReadonlySet<Variable>;
  readonly changingTexels: ReadonlySet<Expression>;
}

/** The node of each local variable in scope, by slot. */
type State = Slots<Node>;

type StatementOf<K extends StatementKind> = Extract<Statement, { kind: K }>;

const CONDITION_NOTE = "control flow depends on this condition";

/** Whether a place is all of its variable, as a swizzle of every component is too. */
function isWhole(place: Expression): boolean {
  if (!isSelection(place)) return true;
  const [base] = place.operands;
  return (
    place.components.length === base.type.count && place.kind === Kind.Swizzle && !isSelection(base)
  );
}

export class GraphBuilder {
  readonly demands: Demand[] = [];
  readonly result = new Node([]);
  /** By parameter, as in `Summary`. */
  readonly contents: (Node | undefined)[] = [];

  private control: Node;
  private state: State = undefined;
  /** Of variables that change. The rest have one node for good. */
  private readonly slots = new Map<Variable, number>();
  private readonly fixed = new Map<Variable, Node>();
  private breaks: State[] = [];
  private continues: State[] = [];
  private currentValue: Node;

  constructor(
    private readonly program: Program,
    private readonly definition: FunctionDefinition,
    inputs: readonly Node[],
  ) {
    this.control = this.currentValue = inputs[CONTROL_INPUT];
    definition.parameters.forEach((parameter, i) => {
      this.fixed.set(parameter, inputs[valueInput(i)]);
      if (parameter.role !== Role.Reference || parameter.storage !== StorageClass.Function) return;
      this.addSlot(parameter, inputs[contentsInput(i)]);
      this.contents[i] = new Node([]);
    });
    if (this.block(definition.body) & Behavior.Next) this.leave();
  }

  private addSlot(variable: Variable, node: Node): void {
    this.state = withValue(this.state, this.slots.size, node);
    this.slots.set(variable, this.slots.size);
  }

  private nodeAt(slot: number): Node {
    return valueAt(this.state, slot) as Node;
  }

  private leave(): void {
    this.definition.parameters.forEach((parameter, i) => {
      this.contents[i]?.edges.push(this.nodeAt(this.slots.get(parameter) as number));
    });
  }

  private block(statements: readonly Statement[]): Behavior {
    let behavior = Behavior.Next;
    for (const statement of statements) {
      behavior = (behavior & ~Behavior.Next) | this.statement(statement);
      if (!(behavior & Behavior.Next)) break;
    }
    return behavior;
  }

  private statement(statement: Statement): Behavior {
    switch (statement.kind) {
      case StatementKind.Evaluate:
        this.value(statement.expression);
        return Behavior.Next;
      case StatementKind.Declare: {
        const { variable, initializer } = statement;
        const value = this.stored(
          variable,
          [initializer ? this.value(initializer) : this.control],
          variable.position,
        );
        if (variable.isWritten) this.addSlot(variable, value);
        else this.fixed.set(variable, value);
        return Behavior.Next;
      }
      case StatementKind.Return:
        if (statement.value) this.result.edges.push(this.value(statement.value));
        this.leave();
        return Behavior.Return;
      case StatementKind.Break:
        this.breaks.push(this.state);
        return Behavior.Break;
      case StatementKind.Continue:
        this.continues.push(this.state);
        return Behavior.Continue;
      case StatementKind.If:
        return this.branches(statement.condition, [statement.then, statement.otherwise]);
      case StatementKind.Switch:
        return this.branches(
          statement.selector,
          statement.cases.map(({ body }) => body),
          true,
        );
      case StatementKind.Loop:
        return this.loop(statement);
    }
  }

  /** The state where paths with these states meet. The slots from `size` on are out of scope there. */
  private join(states: readonly State[], size: number): State {
    let [joined] = states;
    const merged = new Map<number, Node>();
    const merge = (slot: number, earlier: Node, later: Node): void => {
      if (slot >= size) return;
      let node = merged.get(slot);
      if (!node) {
        merged.set(slot, (node = new Node([earlier])));
        joined = withValue(joined, slot, node);
      }
      node.edges.push(later);
    };
    // Neighbours differ only by what was written between them.
    for (let i = 1; i < states.length; i++) forEachDifference(states[i - 1], states[i], merge);
    return joined;
  }

  private condition(expression: Expression): Node {
    return new Node([this.value(expression)], CONDITION_NOTE, expression.position);
  }

  private branches(
    selector: Expression,
    arms: readonly Statement[][],
    takesBreaks = false,
  ): Behavior {
    const { control, breaks } = this;
    const condition = this.condition(selector);
    const before = this.state;
    const { size } = this.slots;
    const exits: State[] = [];
    const ends: Node[] = [];
    let behavior = Behavior.None;
    if (takesBreaks) this.breaks = exits;
    for (const arm of arms) {
      this.control = condition;
      this.state = before;
      const own = this.block(arm);
      if (own & Behavior.Next) exits.push(this.state);
      ends.push(this.control);
      behavior |= own;
    }
    this.breaks = breaks;
    if (takesBreaks) behavior = afterSwitch(behavior);
    this.state = exits.length > 0 ? this.join(exits, size) : before;
    // Invocations meet again only after a statement that none of them can jump out of.
    this.control = behavior === Behavior.Next ? control : new Node(ends);
    return behavior;
  }

  /** Gives each outer variable that a loop names a node, for its value at the top of any trip. */
  private enterLoop(loop: Statement): Map<number, Node> {
    const atTop = new Map<number, Node>();
    for (const variable of mentionedIn([loop])) {
      const slot = this.slots.get(variable);
      if (slot === undefined) continue;
      const node = new Node([this.nodeAt(slot)]);
      atTop.set(slot, node);
      this.state = withValue(this.state, slot, node);
    }
    return atTop;
  }

  private loop(loop: StatementOf<StatementKind.Loop>): Behavior {
    const { firstTest, body, continuing } = loop;
    const { size } = this.slots;
    const { control, breaks, continues, state: before } = this;
    const eachTrip = (this.control = new Node([control]));
    const atTop = this.enterLoop(loop);
    this.breaks = [];
    this.continues = [];
    if (firstTest) {
      this.control = this.condition(firstTest);
      this.breaks.push(this.state);
    }
    const ofBody = this.block(body);
    if (ofBody & Behavior.Next) this.continues.push(this.state);

    let ofContinuing = Behavior.Next;
    if (this.continues.length > 0) {
      this.state = this.join(this.continues, size);
      ofContinuing = this.block(continuing);
      eachTrip.edges.push(this.control);
      atTop.forEach((node, slot) => node.edges.push(this.nodeAt(slot)));
    }
    this.state = this.breaks.length > 0 ? this.join(this.breaks, size) : before;
    if (!(ofBody & Behavior.Return)) this.control = control;
    this.breaks = breaks;
    this.continues = continues;
    return afterLoop(ofBody, ofContinuing, firstTest !== undefined);
  }

  private stored({ name }: Variable, edges: Node[], position: Position): Node {
    return new Node(edges, name && `'${name}' gets its value here`, position);
  }

  /** What depends on two values. Each depends on control flow already, so most need no new node. */
  private both(a: Node, b: Node): Node {
    if (a === b || b === this.control) return a;
    return a === this.control && b.edges[0] === a ? b : new Node([a, b]);
  }

  /** The uniformity of where a place is. */
  private address(place: Expression): Node {
    if (!isSelection(place)) {
      const pointer = place.variable?.role === Role.Reference && this.fixed.get(place.variable);
      return pointer ? new Node([this.control, pointer]) : this.control;
    }
    const whole = this.address(place.operands[0]);
    return place.kind === Kind.Index ? this.both(whole, this.value(place.operands[1])) : whole;
  }

  /** The uniformity of what is at a place, or of a part of a named value. */
  private read(place: Expression, variable: Variable, address: Node): Node {
    const slot = this.slots.get(variable);
    if (slot !== undefined) return new Node([address, this.nodeAt(slot)]);
    if (this.program.mutable.has(variable)) {
      const what =
        variable.role === Role.Global ? `'${variable.name}'` : `what '${variable.name}' points to`;
      return sourceNode(
        `${what} is writable, so it may differ between invocations`,
        place.position,
      );
    }
    const named = this.fixed.get(variable);
    return named ? new Node([address, named]) : address;
  }

  private write(place: Expression, edges: Node[], position: Position): void {
    const variable = rootVariable(place) as Variable;
    const slot = this.slots.get(variable);
    if (slot === undefined) return;
    // What is not overwritten stays as uniform as it was.
    if (!isWhole(place)) edges.push(this.nodeAt(slot));
    this.state = withValue(this.state, slot, this.stored(variable, edges, position));
  }

  private value(expression: Expression): Node {
    if (expression.value !== undefined) return this.control;
    const collective =
      expression.kind !== Kind.Variable && this.program.collectives.get(expression);
    return collective ? this.collective(expression, collective) : this.ordinary(expression);
  }

  private ordinary(expression: Expression): Node {
    const { kind, operands } = expression;
    switch (kind) {
      case Kind.Current:
        return this.currentValue;
      case Kind.Call:
        return this.call(expression);
      case Kind.Address:
        return this.value(operands[0]);
      case Kind.Assign: {
        const [place] = operands;
        const address = this.address(place);
        this.currentValue = this.read(place, rootVariable(place) as Variable, address);
        this.write(place, [address, this.value(operands[1])], expression.position);
        return this.control;
      }
      case Kind.Bind:
        this.fixed.set(expression.variable as Variable, this.value(operands[0]));
        return this.value(operands[1]);
      case Kind.ShortCircuit: {
        const { control } = this;
        this.control = this.condition(operands[0]);
        const right = this.value(operands[1]);
        this.control = control;
        return right;
      }
    }
    if (expression.op === Op.ArrayLength) return this.address(operands[0].operands[0]);
    const root = rootVariable(expression);
    if (root) return this.read(expression, root, this.address(expression));
    if (operands.length === 1) return this.value(operands[0]);
    let node = this.control;
    for (let i = 0; i < operands.length; i++) node = this.both(node, this.value(operands[i]));
    if (expression.op !== Op.ImageRead || !this.program.changingTexels.has(expression)) return node;
    return sourceNode(
      "this texture is writable, so its texels may differ between invocations",
      expression.position,
    );
  }

  private collective(expression: Expression, collective: CollectiveCall): Node {
    const { name, position, facts } = collective;
    const { rule, result, needsUniformArgument } = facts;
    // A barrier's argument is a place, which comes before the operands that SPIR-V adds.
    const uniformArgument = needsUniformArgument && expression.operands.at(rule ? -1 : 0);
    const isDemanding = this.program.isDemanding(collective);
    const edges = [this.control];
    for (const operand of expression.operands) {
      const isPointer = operand === uniformArgument && !rule;
      const place = operand.kind === Kind.Address ? operand.operands[0] : operand;
      const node = isPointer ? this.address(place) : this.value(operand);
      if (operand === uniformArgument && isDemanding)
        this.demands.push({ node, collective, isOfArgument: true });
      edges.push(node);
    }
    if (isDemanding) this.demands.push({ node: this.control, collective, isOfArgument: false });
    if (result >= this.program.scope) return new Node(edges);
    return sourceNode(`the result of '${name}' may differ between invocations`, position);
  }

  private call({ callee, operands, position }: Expression): Node {
    const { name, parameters } = callee as FunctionDefinition;
    const summary = this.program.summaries.get(callee as FunctionDefinition) as Summary;
    const inputs = [this.control];
    operands.forEach((operand, i) => {
      inputs[valueInput(i)] =
        parameters[i].role === Role.Reference ? this.address(operand) : this.value(operand);
    });
    operands.forEach((operand, i) => {
      if (parameters[i].role !== Role.Reference) return;
      inputs[contentsInput(i)] = this.read(
        operand,
        rootVariable(operand) as Variable,
        inputs[valueInput(i)],
      );
    });
    summary.demands.forEach((inner, input) => {
      if (inner)
        this.demands.push({ ...inner, node: inputs[input], via: { name, position, inner } });
    });

    const edgesOf = ({ inputs: used, source }: Dependence): Node[] => [
      this.control,
      ...mapped(used, (input) => inputs[input]),
      ...(source ? [sourceNode(source.note, source.position)] : []),
    ];
    summary.contents.forEach((after, i) => {
      if (after) this.write(operands[i], [inputs[valueInput(i)], ...edgesOf(after)], position);
    });
    return new Node(edgesOf(summary.result), `it comes from this call of '${name}'`, position);
  }
}

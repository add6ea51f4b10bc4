// An entry point's parameters and result become the global variables through which a stage talks
// in the IR. Nothing can call an entry point, so its own body is rewritten and needs no wrapper.
import { mapped } from "../../base/lists.js";
import type { Position } from "../../base/sources.js";
import { decorate, type Label, Note } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Mode } from "../../ir/module.js";
import { type Type, TypeKind, U32, vectorOf, VOID } from "../../ir/types.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { ADD, componentWise, convert, MULTIPLY } from "../shared/operators.js";
import {
  type EntryDefinition,
  type Expression,
  Kind,
  Role,
  type Statement,
  StatementKind,
  Variable,
} from "../shared/tree.js";
import type { Checker } from "./state/index.js";
import type { Binding, Io, ShaderStage, UserFunction } from "./state/model.js";
import { builtInValues, type Direction, type Varying, varyingsOf } from "./values/stage-io.js";

const QUALIFIERS: Record<string, Label | undefined> = {
  either: Note.EitherVertex,
  flat: Decoration.Flat,
  linear: Decoration.NoPerspective,
  centroid: Decoration.Centroid,
  sample: Decoration.Sample,
};

const DEPTH_MODES: Record<string, ExecutionMode> = {
  less: ExecutionMode.DepthLess,
  greater: ExecutionMode.DepthGreater,
};

const evaluate = (expression: Expression, position: Position): Statement => ({
  kind: StatementKind.Evaluate,
  expression,
  position,
});

class EntryBuilder {
  readonly varyings: Variable[] = [];
  readonly modes: Mode[] = [];
  private readonly builtInInputs = new Map<string, Variable>();

  constructor(
    private readonly cx: Checker,
    private readonly fn: UserFunction,
    private readonly stage: ShaderStage,
  ) {
    if (stage === "fragment") this.addMode(ExecutionMode.OriginUpperLeft);
    if (fn.subgroupSize)
      this.modes.push({ mode: ExecutionMode.SubgroupSize, operands: [fn.subgroupSize] });
  }

  /** The statements that give the parameters their values. */
  readInputs(): Statement[] {
    const { cx, fn } = this;
    const prologue: Statement[] = [];
    const inputs = mapped(fn.parameters, (parameter, i) =>
      varyingsOf(cx, parameter, fn.parameterIo[i]),
    );
    // Those that are computed come last, since they use built-ins that the shader may declare too.
    const places = mapped(inputs, (parts, i) =>
      mapped(parts, (part) => !isComputed(part.io) && this.input(fn.parameters[i], part)),
    );
    fn.parameters.forEach(({ type, variable, position }, i) => {
      const parts = mapped(places[i], (place, k) => place || this.linearIndex(inputs[i][k]));
      if (parts[0].variable === variable) return;
      const initializer =
        type.kind === TypeKind.Struct ? cx.at(position).construct(type, parts) : parts[0];
      prologue.push({
        kind: StatementKind.Declare,
        variable: variable as Variable,
        initializer,
        position,
      });
    });
    return prologue;
  }

  /** The same body, with stores to the outputs in front of each `return`. */
  writeOutputs(body: Statement[]): Statement[] {
    const { cx, fn } = this;
    const { result: type, position } = fn.definition;
    if (type === VOID) return body;
    const places = varyingsOf(
      cx,
      { name: fn.resultIo?.builtin ?? "output", type, position },
      fn.resultIo,
    ).map((output) =>
      this.placeOf(this.declare(this.newVariable(output), output.io, "output"), output),
    );
    return replaceReturns(body, (value, at) => {
      const tree = cx.at(at);
      const storeAll = (parts: readonly Expression[]): Expression =>
        tree.sequence(places.map((place, i) => tree.assign(place, parts[i])));
      if (type.kind !== TypeKind.Struct) return storeAll([value]);
      if (value.kind === Kind.Operation && value.op === Op.CompositeConstruct)
        return storeAll(value.operands);
      return tree.bind(value, (whole) => storeAll(places.map((_, i) => tree.member(whole, i))));
    });
  }

  private addMode(mode: ExecutionMode): void {
    this.modes.push({ mode, operands: [] });
  }

  private newVariable({ name, type, io, position }: Varying): Variable {
    const stored = io.builtin === "sample_mask" ? this.cx.module.arrayOf(U32, 1) : type;
    return new Variable(Role.Global, name, stored, StorageClass.Input, position);
  }

  private placeOf(variable: Variable, { type, position }: Varying): Expression {
    const tree = this.cx.at(position);
    return variable.type === type ? tree.variable(variable) : tree.part(tree.variable(variable), 0);
  }

  /** A parameter that is one input as it stands becomes the global variable itself. */
  private input(parameter: Binding, varying: Varying): Expression {
    const isDirect = parameter.type === varying.type && varying.io.builtin !== "sample_mask";
    const variable = isDirect ? (parameter.variable as Variable) : this.newVariable(varying);
    if (varying.io.builtin) this.builtInInputs.set(varying.io.builtin, variable);
    return this.placeOf(this.declare(variable, varying.io, "input"), varying);
  }

  private declare(variable: Variable, io: Io, direction: Direction): Variable {
    variable.storage = direction === "input" ? StorageClass.Input : StorageClass.Output;
    this.varyings.push(variable);
    const side = `${this.stage} ${direction}` as const;
    if (io.builtin) {
      const builtIn = builtInValues()[io.builtin].uses[side] as BuiltIn;
      decorate(variable, Decoration.BuiltIn, builtIn);
      if (io.isInvariant && builtIn === BuiltIn.Position) decorate(variable, Decoration.Invariant);
      if (side === "fragment input" && variable.type === U32) decorate(variable, Decoration.Flat);
      if (builtIn === BuiltIn.FragDepth) this.addMode(ExecutionMode.DepthReplacing);
      if (io.depthMode) this.addMode(DEPTH_MODES[io.depthMode]);
      return variable;
    }
    decorate(variable, Decoration.Location, io.location);
    if (io.blendSource !== undefined) decorate(variable, Decoration.Index, io.blendSource);
    if (side !== "vertex output" && side !== "fragment input") return variable;
    for (const word of [io.interpolation, io.sampling]) {
      const qualifier = word && QUALIFIERS[word];
      if (qualifier) decorate(variable, qualifier);
    }
    return variable;
  }

  private vectorInput(builtin: string, position: Position): Expression {
    let variable = this.builtInInputs.get(builtin);
    if (!variable) {
      const io = { builtin, position };
      const type: Type = vectorOf(U32, 3);
      variable = this.declare(this.newVariable({ name: builtin, type, io, position }), io, "input");
      this.builtInInputs.set(builtin, variable);
    }
    return this.cx.at(position).variable(variable);
  }

  /** x + width * (y + height * z), of an invocation or a workgroup in the whole dispatch. */
  private linearIndex({ io, position }: Varying): Expression {
    const isOfInvocation = io.builtin === "global_invocation_index";
    const id = this.vectorInput(isOfInvocation ? "global_invocation_id" : "workgroup_id", position);
    const groups = this.vectorInput("num_workgroups", position);
    const { tree } = this.cx;
    const sizes = this.fn.workgroupSize as Instruction[];
    let index = tree.part(id, 2);
    for (const axis of [1, 0]) {
      index = componentWise(tree, MULTIPLY, index, tree.part(groups, axis));
      if (isOfInvocation)
        index = componentWise(
          tree,
          MULTIPLY,
          index,
          convert(tree, tree.specialized(sizes[axis]), U32),
        );
      index = componentWise(tree, ADD, index, tree.part(id, axis));
    }
    return index;
  }
}

const isComputed = ({ builtin }: Io): boolean =>
  builtin !== undefined && builtInValues()[builtin].uses["compute input"] === "computed";

function replaceReturns(
  statements: readonly Statement[],
  store: (value: Expression, position: Position) => Expression,
): Statement[] {
  const replaced: Statement[] = [];
  for (const statement of statements) {
    switch (statement.kind) {
      case StatementKind.Return: {
        const { value, position } = statement;
        replaced.push(evaluate(store(value as Expression, position), position), {
          kind: StatementKind.Return,
          value: undefined,
          position,
        });
        break;
      }
      case StatementKind.If:
        replaced.push({
          ...statement,
          then: replaceReturns(statement.then, store),
          otherwise: replaceReturns(statement.otherwise, store),
        });
        break;
      case StatementKind.Loop:
        replaced.push({ ...statement, body: replaceReturns(statement.body, store) });
        break;
      case StatementKind.Switch:
        replaced.push({
          ...statement,
          cases: statement.cases.map((each) => ({
            ...each,
            body: replaceReturns(each.body, store),
          })),
        });
        break;
      default:
        replaced.push(statement);
    }
  }
  return replaced;
}

export function makeEntryPoint(cx: Checker, fn: UserFunction): EntryDefinition {
  const stage = fn.stage as ShaderStage;
  const builder = new EntryBuilder(cx, fn, stage);
  const body = builder.readInputs().concat(builder.writeOutputs(fn.definition.body));
  if (body.at(-1)?.kind === StatementKind.Return) body.pop();
  const definition = { ...fn.definition, result: VOID, parameters: [], body };
  const { varyings, modes } = builder;
  return {
    name: definition.name,
    stage,
    definition,
    varyings,
    modes,
    workgroupSize: fn.workgroupSize,
  };
}

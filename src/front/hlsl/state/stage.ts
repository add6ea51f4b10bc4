// What the stage that is being compiled offers to the code in it.
import type { Stage } from "../../../base/stage.js";
import type { Mode } from "../../../ir/module.js";
import { isRayStage } from "../../../ir/stages.js";
import { type Type, VOID } from "../../../ir/types.js";
import {
  type BuiltIn,
  type ExecutionMode,
  Op,
  type StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../../../spirv/version.js";
import { type Expression, rootVariable, type Variable } from "../../shared/tree.js";
import type { HlslType } from "./types.js";
import type { Unit } from "./unit.js";
import { INPUT, Varyings } from "./varyings.js";

/** Writes to a part of a variable that stands for several others. */
export type Redirection = (place: Expression, value: Expression) => Expression;

export const WORKGROUP_STAGES: readonly Stage[] = ["compute", "task", "mesh"];

export class StageState {
  readonly varyings: Varyings;
  readonly modes: Mode[] = [];
  /** A geometry shader's outputs, by stream. */
  readonly streams: Port[] = [];
  redirections: Map<Variable, Redirection> | undefined = undefined;
  usesDerivatives = false;
  usesQuads = false;
  usesWaves = false;
  /** For a hull shader: how many it writes. */
  controlPoints = 0;
  private readonly exchanges: { type: HlslType; variable: Variable }[] = [];
  private agreements: Map<string, unknown> | undefined = undefined;

  constructor(
    private readonly unit: Unit,
    readonly stage: Stage,
  ) {
    this.varyings = new Varyings(unit, stage);
  }

  /** SPV_KHR_ray_tracing needs SPIR-V 1.4. Before that, there is NVIDIA's extension. */
  get usesVendorRays(): boolean {
    return (
      isRayStage(this.stage) && (this.unit.options.version ?? SpirvVersion.V1_4) < SpirvVersion.V1_4
    );
  }

  addMode(mode: ExecutionMode, ...literals: number[]): void {
    if (!this.unit.isReachable || this.modes.some((other) => other.mode === mode)) return;
    this.modes.push({ mode, operands: literals.map((word) => this.unit.module.literal(word)) });
  }

  /** For what a shader has only one of, though several parameters or calls can give it. */
  agreeOn(what: string, value: unknown): void {
    if (!this.unit.isReachable) return;
    this.agreements ??= new Map();
    if ((this.agreements.get(what) ?? value) !== value)
      this.unit.fail("bad-entry-point", `a shader can have only one ${what}`);
    this.agreements.set(what, value);
  }

  require(what: string, stages: readonly Stage[]): void {
    if (stages.includes(this.stage)) return;
    this.unit.fail("wrong-stage", `${what} cannot be used in a ${this.stage} shader`);
  }

  /** Where the stage has none, it is an error only if the optimizer leaves the instruction. */
  useDerivatives(): void {
    this.usesDerivatives ||= this.unit.isReachable;
  }

  discard(name: string): Expression {
    this.require(`'${name}'`, ["fragment"]);
    const { demotes } = this.unit.options;
    return this.unit.tree.operation(demotes ? Op.DemoteToHelperInvocation : Op.Kill, VOID, []);
  }

  input(builtIn: BuiltIn, type: Type, name: string): Expression {
    return this.unit.tree.variable(this.varyings.builtIn(builtIn, type, INPUT, name));
  }

  /** The variable through which values of a type go to another shader, such as a ray's payload. */
  exchange(type: HlslType, storage: StorageClass): Variable {
    const earlier = this.exchanges.find(
      (each) => each.type === type && each.variable.storage === storage,
    );
    if (earlier) return earlier.variable;
    const variable = this.unit.global("payload", type.ir, storage);
    this.exchanges.push({ type, variable });
    return variable;
  }

  redirection(place: Expression): Redirection | undefined {
    return this.redirections?.get(rootVariable(place) as Variable);
  }
}

/** Reads or writes a value that is spread over varyings. `vertex` picks an element of each. */
export interface Port {
  readonly type: HlslType;
  read(vertex?: Expression): Expression;
  /** `value` may be mentioned several times. */
  write(value: Expression, vertex?: Expression): Expression;
}

// What the stage that is being compiled offers to the code in it.
import type { Stage } from "../../../base/stage.js";
import type { Instruction } from "../../../ir/instruction.js";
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
import type { EntryDefinition, Expression, Variable } from "../../shared/tree.js";
import type { HlslType } from "./types.js";
import type { Unit } from "./unit.js";
import { INPUT, Varyings } from "./varyings.js";

export interface CheckedEntry extends EntryDefinition {
  readonly state: StageState;
}

export const WORKGROUP_STAGES: readonly Stage[] = ["compute", "task", "mesh"];

export class StageState {
  readonly varyings: Varyings;
  readonly modes: Mode[] = [];
  /** A geometry shader's outputs, by stream. */
  readonly streams: Port[] = [];
  /** From inline SPIR-V, in place of `[numthreads]`. */
  workgroupSize: Instruction[] | undefined = undefined;
  usesDerivatives = false;
  usesQuads = false;
  usesWaves = false;
  /** It has something that the stage lacks, unless that turns out never to run. */
  mayBeMisused = false;
  /** For a hull shader: how many it writes. */
  controlPoints = 0;
  private readonly exchanges: { type: HlslType; variable: Variable }[] = [];
  private agreements: Map<string, unknown> | undefined = undefined;

  constructor(
    private readonly unit: Unit,
    readonly stage: Stage,
    /** Those that the code will run in. A library's static initializers run in all of its stages. */
    private readonly hosts: readonly Stage[] = [stage],
  ) {
    this.varyings = new Varyings(unit, stage);
  }

  /** For an entry point of a library, whose static initializers were checked with this state. */
  fork(stage: Stage): StageState {
    const state = new StageState(this.unit, stage);
    state.varyings.inherit(this.varyings);
    state.usesDerivatives = this.usesDerivatives;
    state.usesQuads = this.usesQuads;
    state.usesWaves = this.usesWaves;
    state.mayBeMisused = this.mayBeMisused;
    return state;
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

  /** One that inline SPIR-V asks for, which may come again with other operands. */
  addOwnMode(mode: ExecutionMode, operands: readonly Instruction[]): void {
    const isSame = (other: Mode): boolean =>
      other.mode === mode && other.operands.every((each, i) => each === operands[i]);
    if (this.unit.isReachable && !this.modes.some(isSame)) this.modes.push({ mode, operands });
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
    for (const host of this.hosts) {
      if (!stages.includes(host))
        this.unit.fail("wrong-stage", `${what} cannot be used in a ${host} shader`);
    }
  }

  /** `require`, for what finish/stage-limits.ts can find again. */
  expect(stages: readonly Stage[]): void {
    for (const host of this.hosts)
      this.mayBeMisused ||= this.unit.isReachable && !stages.includes(host);
  }

  useDerivatives(): void {
    this.usesDerivatives ||= this.unit.isReachable;
  }

  discard(): Expression {
    this.expect(["fragment"]);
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
}

/** Reads or writes a value that is spread over varyings. `vertex` picks an element of each. */
export interface Port {
  readonly type: HlslType;
  read(vertex?: Expression): Expression;
  /** `value` may be mentioned several times. */
  write(value: Expression, vertex?: Expression): Expression;
}

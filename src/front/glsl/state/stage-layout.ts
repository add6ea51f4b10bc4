// `layout(...) in;` and `layout(...) out;`, which become execution modes. The catalog has the rows of
// the stages that WebGPU lacks.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import { decorate } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Mode } from "../../../ir/module.js";
import { U32 } from "../../../ir/types.js";
import {
  Capability,
  Decoration,
  ExecutionMode,
  Op,
} from "../../../spirv/grammar/enums.generated.js";
import { WORKGROUP_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { Storage } from "../syntax/qualifier-words.js";
import type { LayoutQualifier, Qualifiers } from "../syntax/qualifiers.js";
import type { Shader } from "./shader.js";

/** The qualifiers of one `setting` exclude one another. Without one, a name is its own setting. */
export type ModeRow = readonly [
  name: string,
  stages: Availability,
  mode?: ExecutionMode,
  setting?: string,
];

export interface ExtensionModes {
  /** For `layout(...) in;` */
  readonly inputModes: readonly ModeRow[];
  readonly outputModes: readonly ModeRow[];
}

const AXES = ["x", "y", "z"];

const INPUT_ROWS: readonly ModeRow[] = [
  ["early_fragment_tests", "fragment", ExecutionMode.EarlyFragmentTests],
  ["local_size_x", WORKGROUP_STAGES],
  ["local_size_y", WORKGROUP_STAGES],
  ["local_size_z", WORKGROUP_STAGES],
  ["local_size_x_id", WORKGROUP_STAGES],
  ["local_size_y_id", WORKGROUP_STAGES],
  ["local_size_z_id", WORKGROUP_STAGES],
  ["num_views", "vertex"],
];

type Setting = Omit<LayoutQualifier, "isTaken">;

export class StageLayout {
  /** A workgroup's size that no layout qualifier gave. */
  givenSize: Instruction[] | undefined = undefined;
  private settings: Map<string, Setting> | undefined = undefined;
  private modes: Mode[] = [];
  private readonly specializedSizes: (Instruction | undefined)[] = [];

  constructor(
    private readonly shader: Shader,
    private readonly extensions: ExtensionModes | undefined,
  ) {}

  has(setting: string): boolean {
    return this.settings?.has(setting) ?? false;
  }

  /** The qualifier that was chosen for a setting. */
  choice(setting: string): Setting | undefined {
    return this.settings?.get(setting);
  }

  value(setting: string): number | undefined {
    return this.settings?.get(setting)?.value;
  }

  addMode(mode: ExecutionMode, operands: readonly Instruction[] = []): void {
    for (const earlier of this.modes)
      if (earlier.mode === mode && earlier.operands.every((x, i) => x === operands[i])) return;
    this.modes = extended(this.modes, { mode, operands });
  }

  /** Takes what applies to this stage from `layout(...) in;` or `layout(...) out;`. */
  declare({ storage, layout }: Qualifiers): void {
    const { shader } = this;
    const { inputModes = [], outputModes = [] } = this.extensions ?? {};
    const rows =
      storage === Storage.In
        ? INPUT_ROWS.concat(inputModes)
        : storage === Storage.Out
          ? outputModes
          : [];
    for (const qualifier of layout.all) {
      const row = rows.find(([name]) => name === qualifier.name);
      if (!row || !shader.language.allows(row[1])) continue;
      qualifier.isTaken = true;
      this.set(row, qualifier);
    }
  }

  /** Constants, or specialization constants for the axes that have an id. */
  workgroupSize(): Instruction[] {
    const { module } = this.shader;
    return (
      this.givenSize ??
      AXES.map((axis, i) => {
        const size = this.value(`local_size_${axis}`) ?? 1;
        const id = this.settings?.get(`local_size_${axis}_id`);
        if (!id) return module.uint(size);
        let specialized = this.specializedSizes[i];
        if (!specialized) {
          specialized = this.specializedSizes[i] = module.create(
            Op.SpecConstant,
            U32,
            [],
            id.position,
          );
          decorate(specialized, Decoration.SpecId, id.value);
          module.specializations.push(specialized);
        }
        specialized.value = size;
        return specialized;
      })
    );
  }

  hasWorkgroupSize(): boolean {
    return (
      !!this.givenSize ||
      [...(this.settings?.keys() ?? [])].some((setting) => setting.startsWith("local_size"))
    );
  }

  finish(): Mode[] {
    const { stage, module } = this.shader;
    if (stage === "fragment") this.addMode(ExecutionMode.OriginUpperLeft);

    if (this.has("num_views")) module.capabilities.add(Capability.MultiView);

    return this.modes;
  }

  private set([, , mode, group]: ModeRow, given: Setting): void {
    const { name, value, position } = given;
    const earlier = this.settings?.get(group ?? name);
    if (earlier && (earlier.name !== name || earlier.value !== value)) {
      fail("bad-layout", `'${name}' contradicts an earlier layout`, position, {
        notes: [{ message: "the earlier layout", position: earlier.position }],
      });
    }
    if (value === 0 && /^(local_size_.|vertices|invocations)$/.test(name)) {
      fail("bad-layout", `'${name}' must be at least 1`, position);
    }
    (this.settings ??= new Map()).set(group ?? name, given);
    if (mode === undefined) return;
    const isCounted = /^(max_|vertices|invocations)/.test(name);
    this.addMode(mode, isCounted ? [this.shader.module.literal(Math.max(value, 1))] : []);
  }
}

// `layout(...) in;` and `layout(...) out;`, which become execution modes and size the arrays that
// have an element for each vertex.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { decorate, decorationValue, hasDecoration } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Mode } from "../../../ir/module.js";
import { isRuntimeArray, U32 } from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import { WORKGROUP_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { Storage } from "../syntax/qualifier-words.js";
import type { LayoutQualifier, Qualifiers } from "../syntax/qualifiers.js";
import type { ImplicitArrays } from "./implicit-arrays.js";
import { isPerVertex, type Shader } from "./shader.js";

/** The qualifiers of one `setting` exclude one another. Without one, a name is its own setting. */
type Row = readonly [name: string, stages: Availability, mode?: ExecutionMode, setting?: string];

const TESSELLATOR = "tess-evaluation";
const INPUT = "input primitive";
const OUTPUT = "output primitive";
const AXES = ["x", "y", "z"];

const INPUT_ROWS: readonly Row[] = [
  ["points", "geometry", ExecutionMode.InputPoints, INPUT],
  ["lines", "geometry", ExecutionMode.InputLines, INPUT],
  ["lines_adjacency", "geometry", ExecutionMode.InputLinesAdjacency, INPUT],
  ["triangles", `geometry ${TESSELLATOR}`, ExecutionMode.Triangles, INPUT],
  ["triangles_adjacency", "geometry", ExecutionMode.InputTrianglesAdjacency, INPUT],
  ["invocations", "geometry", ExecutionMode.Invocations],
  ["quads", TESSELLATOR, ExecutionMode.Quads, INPUT],
  ["isolines", TESSELLATOR, ExecutionMode.Isolines, INPUT],
  ["equal_spacing", TESSELLATOR, ExecutionMode.SpacingEqual, "spacing"],
  ["fractional_even_spacing", TESSELLATOR, ExecutionMode.SpacingFractionalEven, "spacing"],
  ["fractional_odd_spacing", TESSELLATOR, ExecutionMode.SpacingFractionalOdd, "spacing"],
  ["cw", TESSELLATOR, ExecutionMode.VertexOrderCw, "winding"],
  ["ccw", TESSELLATOR, ExecutionMode.VertexOrderCcw, "winding"],
  ["point_mode", TESSELLATOR, ExecutionMode.PointMode],
  ["early_fragment_tests", "fragment", ExecutionMode.EarlyFragmentTests],
  ["post_depth_coverage", "fragment", ExecutionMode.PostDepthCoverage],
  ["pixel_interlock_ordered", "fragment", ExecutionMode.PixelInterlockOrderedEXT, "interlock"],
  ["pixel_interlock_unordered", "fragment", ExecutionMode.PixelInterlockUnorderedEXT, "interlock"],
  ["sample_interlock_ordered", "fragment", ExecutionMode.SampleInterlockOrderedEXT, "interlock"],
  [
    "sample_interlock_unordered",
    "fragment",
    ExecutionMode.SampleInterlockUnorderedEXT,
    "interlock",
  ],
  ["quad_derivatives", "fragment", ExecutionMode.QuadDerivativesKHR],
  ["full_quads", "fragment", ExecutionMode.RequireFullQuadsKHR],
  ["derivative_group_quadskhr", WORKGROUP_STAGES, ExecutionMode.DerivativeGroupQuadsKHR, "group"],
  ["derivative_group_linearkhr", WORKGROUP_STAGES, ExecutionMode.DerivativeGroupLinearKHR, "group"],
  ["local_size_x", WORKGROUP_STAGES],
  ["local_size_y", WORKGROUP_STAGES],
  ["local_size_z", WORKGROUP_STAGES],
  ["local_size_x_id", WORKGROUP_STAGES],
  ["local_size_y_id", WORKGROUP_STAGES],
  ["local_size_z_id", WORKGROUP_STAGES],
  ["num_views", "vertex"],
];

const OUTPUT_ROWS: readonly Row[] = [
  ["points", "geometry mesh", ExecutionMode.OutputPoints, OUTPUT],
  ["line_strip", "geometry", ExecutionMode.OutputLineStrip, OUTPUT],
  ["triangle_strip", "geometry", ExecutionMode.OutputTriangleStrip, OUTPUT],
  ["lines", "mesh", ExecutionMode.OutputLinesEXT, OUTPUT],
  ["triangles", "mesh", ExecutionMode.OutputTrianglesEXT, OUTPUT],
  ["vertices", "tess-control", ExecutionMode.OutputVertices],
  ["max_vertices", "geometry mesh", ExecutionMode.OutputVertices],
  ["max_primitives", "mesh", ExecutionMode.OutputPrimitivesEXT],
];

/** The settings that a stage must declare, each with the qualifier that it gets if it need not. */
const REQUIRED: Partial<
  Record<Stage, readonly (readonly [setting: string, byDefault?: string])[]>
> = {
  geometry: [[INPUT], [OUTPUT], ["max_vertices"], ["invocations", "invocations"]],
  mesh: [[OUTPUT], ["max_vertices"], ["max_primitives"]],
  "tess-control": [["vertices"]],
  [TESSELLATOR]: [[INPUT], ["spacing", "equal_spacing"], ["winding", "ccw"]],
};

const COUNTED_MODES = [
  ExecutionMode.Invocations,
  ExecutionMode.OutputVertices,
  ExecutionMode.OutputPrimitivesEXT,
];

const VERTEX_COUNTS: Record<string, number> = {
  points: 1,
  lines: 2,
  lines_adjacency: 4,
  triangles: 3,
  triangles_adjacency: 6,
};
const MAX_PATCH_VERTICES = 32;
const PRIMITIVE_INDICES = [
  BuiltIn.PrimitivePointIndicesEXT,
  BuiltIn.PrimitiveLineIndicesEXT,
  BuiltIn.PrimitiveTriangleIndicesEXT,
];

function isPerPrimitive(variable: Variable): boolean {
  const builtIn = decorationValue(variable, Decoration.BuiltIn) ?? 0;
  return hasDecoration(variable, Decoration.PerPrimitiveEXT) || PRIMITIVE_INDICES.includes(builtIn);
}

type Setting = Omit<LayoutQualifier, "isTaken">;

export class StageLayout {
  private settings: Map<string, Setting> | undefined = undefined;
  private modes: Mode[] = [];
  private readonly specializedSizes: (Instruction | undefined)[] = [];

  constructor(
    private readonly shader: Shader,
    private readonly implicitArrays: ImplicitArrays,
  ) {}

  has(setting: string): boolean {
    return this.settings?.has(setting) ?? false;
  }

  value(setting: string): number | undefined {
    return this.settings?.get(setting)?.value;
  }

  addMode(mode: ExecutionMode, count?: number): void {
    for (const earlier of this.modes) if (earlier.mode === mode) return;
    const operands = count === undefined ? [] : [this.shader.module.literal(count)];
    this.modes = extended(this.modes, { mode, operands });
  }

  /** Takes what applies to this stage from `layout(...) in;` or `layout(...) out;`. */
  declare({ storage, layout }: Qualifiers): void {
    const { shader } = this;
    const rows = storage === Storage.In ? INPUT_ROWS : storage === Storage.Out ? OUTPUT_ROWS : [];
    for (const qualifier of layout.all) {
      const row = rows.find(([name]) => name === qualifier.name);
      if (!row || !shader.language.allows(row[1])) continue;
      qualifier.isTaken = true;
      this.set(row, qualifier);
    }
    for (const variable of shader.globals)
      if (isPerVertex(shader, variable)) this.sizePerVertex(variable);
  }

  /** Does nothing until the layout that decides the size has been declared. */
  sizePerVertex(variable: Variable): void {
    const { module, stage } = this.shader;
    const { type, name, position } = variable;
    const count = this.vertexCount(variable);
    if (count === undefined) return;
    if (isRuntimeArray(type)) {
      this.implicitArrays.resize(
        variable,
        module.arrayOf(type.element, Math.max(count, 1)),
        position,
      );
    } else if (type.count !== Math.max(count, 1) && (stage !== "fragment" || type.count > count)) {
      fail("bad-array-size", `'${name}' must have ${count} elements in this stage`, position);
    }
  }

  /** Constants, or specialization constants for the axes that have an id. */
  workgroupSize(): Instruction[] {
    const { module } = this.shader;
    return AXES.map((axis, i) => {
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
    });
  }

  hasWorkgroupSize(): boolean {
    return [...(this.settings?.keys() ?? [])].some((setting) => setting.startsWith("local_size"));
  }

  /** `position` is the entry point's. */
  finish(position: Position): Mode[] {
    const { stage, module } = this.shader;
    for (const [setting, byDefault] of REQUIRED[stage] ?? []) {
      if (this.has(setting)) continue;
      const row = INPUT_ROWS.find(([name]) => name === byDefault);
      if (!row) fail("missing-layout", `a ${stage} shader must declare its ${setting}`, position);
      this.set(row, { name: row[0], value: 1, position: NOWHERE });
    }
    if (stage === "fragment") this.addMode(ExecutionMode.OriginUpperLeft);
    if (this.has("post_depth_coverage")) this.addMode(ExecutionMode.EarlyFragmentTests);
    if (this.has("num_views")) module.capabilities.add(Capability.MultiView);
    const group = this.settings?.get("group");
    if (group) this.checkDerivativeGroup(group);
    return this.modes;
  }

  /** An axis with an id can still be specialized to fit, so it counts as if it did. */
  private checkDerivativeGroup({ name, position }: Setting): void {
    const [x, y, z] = AXES.map((axis) =>
      this.has(`local_size_${axis}_id`) ? 4 : (this.value(`local_size_${axis}`) ?? 1),
    );
    const isQuads = name.includes("quads");
    if (isQuads ? x % 2 === 0 && y % 2 === 0 : (x * y * z) % 4 === 0) return;
    const need = isQuads ? "an even width and height" : "a size that is a multiple of 4";
    fail("bad-layout", `these derivatives need a workgroup with ${need}`, position);
  }

  private set([, , mode, group]: Row, given: Setting): void {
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
    this.addMode(mode, COUNTED_MODES.includes(mode) ? Math.max(value, 1) : undefined);
  }

  private vertexCount(variable: Variable): number | undefined {
    switch (this.shader.stage) {
      case "geometry":
        return VERTEX_COUNTS[this.settings?.get(INPUT)?.name ?? ""];
      case "mesh":
        return this.value(isPerPrimitive(variable) ? "max_primitives" : "max_vertices");
      case "fragment":
        return VERTEX_COUNTS.triangles;
      default:
        return variable.storage === StorageClass.Input
          ? MAX_PATCH_VERTICES
          : this.value("vertices");
    }
  }
}

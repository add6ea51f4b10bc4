// Execution modes, as `layout(...) in;`, `layout(...) out;` and attributes of `main`.
import type { Stage } from "../../base/stage.js";
import { decorationValue } from "../../ir/annotations.js";
import { numberOf } from "../../ir/instruction.js";
import { OpTrait } from "../../ir/traits.js";
import { findOutput } from "../../lower/program/conventions.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  OperandKind,
} from "../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../spirv/grammar/grammar.js";
import { checkEarlyTests } from "../text/passes/early-tests.js";
import { isSpecializedExpression } from "../text/passes/specializations.js";
import { COMPONENTS } from "../text/print/expressions.js";
import type { GlslContext } from "./context.js";
import { layoutOf } from "./qualifiers.js";

/** The stages are those that can declare it. One with a count gets `= count`. */
type Row = readonly [
  ExecutionMode,
  layout: string,
  direction: "in" | "out",
  stages: string,
  extension?: string,
];

const TESSELLATOR = "tess-evaluation";
const INTERLOCK = "ARB_fragment_shader_interlock";
const QUADS = "EXT_shader_quad_control";
const DERIVATIVES = "KHR_compute_shader_derivatives";

const ROWS: readonly Row[] = [
  [ExecutionMode.Invocations, "invocations", "in", "geometry"],
  [ExecutionMode.InputPoints, "points", "in", "geometry"],
  [ExecutionMode.InputLines, "lines", "in", "geometry"],
  [ExecutionMode.InputLinesAdjacency, "lines_adjacency", "in", "geometry"],
  [ExecutionMode.InputTrianglesAdjacency, "triangles_adjacency", "in", "geometry"],
  [ExecutionMode.Triangles, "triangles", "in", "geometry tess-evaluation"],
  [ExecutionMode.Quads, "quads", "in", TESSELLATOR],
  [ExecutionMode.Isolines, "isolines", "in", TESSELLATOR],
  [ExecutionMode.SpacingEqual, "equal_spacing", "in", TESSELLATOR],
  [ExecutionMode.SpacingFractionalEven, "fractional_even_spacing", "in", TESSELLATOR],
  [ExecutionMode.SpacingFractionalOdd, "fractional_odd_spacing", "in", TESSELLATOR],
  [ExecutionMode.VertexOrderCw, "cw", "in", TESSELLATOR],
  [ExecutionMode.VertexOrderCcw, "ccw", "in", TESSELLATOR],
  [ExecutionMode.PointMode, "point_mode", "in", TESSELLATOR],
  [ExecutionMode.OutputVertices, "vertices", "out", "tess-control"],
  [ExecutionMode.OutputVertices, "max_vertices", "out", "geometry mesh"],
  [ExecutionMode.OutputPrimitivesEXT, "max_primitives", "out", "mesh"],
  [ExecutionMode.OutputPoints, "points", "out", "geometry mesh"],
  [ExecutionMode.OutputLineStrip, "line_strip", "out", "geometry"],
  [ExecutionMode.OutputTriangleStrip, "triangle_strip", "out", "geometry"],
  [ExecutionMode.OutputLinesEXT, "lines", "out", "mesh"],
  [ExecutionMode.OutputTrianglesEXT, "triangles", "out", "mesh"],
  [ExecutionMode.EarlyFragmentTests, "early_fragment_tests", "in", "fragment"],
  [
    ExecutionMode.PostDepthCoverage,
    "post_depth_coverage",
    "in",
    "fragment",
    "EXT_post_depth_coverage",
  ],
  [ExecutionMode.RequireFullQuadsKHR, "full_quads", "in", "fragment", QUADS],
  [ExecutionMode.QuadDerivativesKHR, "quad_derivatives", "in", "fragment", QUADS],
  [ExecutionMode.PixelInterlockOrderedEXT, "pixel_interlock_ordered", "in", "fragment", INTERLOCK],
  [
    ExecutionMode.PixelInterlockUnorderedEXT,
    "pixel_interlock_unordered",
    "in",
    "fragment",
    INTERLOCK,
  ],
  [
    ExecutionMode.SampleInterlockOrderedEXT,
    "sample_interlock_ordered",
    "in",
    "fragment",
    INTERLOCK,
  ],
  [
    ExecutionMode.SampleInterlockUnorderedEXT,
    "sample_interlock_unordered",
    "in",
    "fragment",
    INTERLOCK,
  ],
  [
    ExecutionMode.DerivativeGroupQuadsKHR,
    "derivative_group_quadsKHR",
    "in",
    "compute task mesh",
    DERIVATIVES,
  ],
  [
    ExecutionMode.DerivativeGroupLinearKHR,
    "derivative_group_linearKHR",
    "in",
    "compute task mesh",
    DERIVATIVES,
  ],
];

const ATTRIBUTES: Partial<Record<ExecutionMode, readonly [word: string, extension: string]>> = {
  [ExecutionMode.MaximallyReconvergesKHR]: ["maximally_reconverges", "EXT_maximal_reconvergence"],
  [ExecutionMode.SubgroupUniformControlFlowKHR]: [
    "subgroup_uniform_control_flow",
    "EXT_subgroup_uniform_control_flow",
  ],
};

/** GLSL implies these, or says them on a variable. */
const IMPLIED: readonly ExecutionMode[] = [
  ExecutionMode.OriginUpperLeft,
  ExecutionMode.DepthReplacing,
  ExecutionMode.DepthGreater,
  ExecutionMode.DepthLess,
  ExecutionMode.DepthUnchanged,
  ExecutionMode.StencilRefReplacingEXT,
  ExecutionMode.Xfb,
];

/** An evaluation shader must say its domain, so a control shader need not. */
const DOMAINS = [ExecutionMode.Triangles, ExecutionMode.Quads, ExecutionMode.Isolines];

/** A stage must declare one of these modes, though SPIR-V may leave that to its neighbour. */
const REQUIRED: Partial<Record<Stage, readonly [what: string, ...ExecutionMode[]]>> = {
  geometry: ["a number of output vertices", ExecutionMode.OutputVertices],
  "tess-control": ["a number of output vertices", ExecutionMode.OutputVertices],
  [TESSELLATOR]: ["a domain", ExecutionMode.Triangles, ExecutionMode.Quads, ExecutionMode.Isolines],
};

function checkRequiredMode(context: GlslContext): void {
  const { stage, modes, fn } = context.entry;
  const required = REQUIRED[stage];
  if (!required) return;
  const [what, ...choices] = required;
  if (!modes.some(({ mode }) => choices.includes(mode)))
    context.refuse(`${stage} shader without ${what}`, fn.position);
}

function workgroupLayouts(context: GlslContext): string[] {
  return (context.entry.workgroupSize ?? []).flatMap((size, i) => {
    const id = decorationValue(size, Decoration.SpecId);
    if (isSpecializedExpression(size) || size.operands.length > 0)
      context.refuse(
        "workgroup size that is computed from specialization constants",
        context.entry.fn.position,
      );
    if (size.value === undefined)
      context.refuse("workgroup size that is undefined", context.entry.fn.position);
    if (numberOf(size) >= 2 ** 31)
      context.refuse("workgroups this large", context.entry.fn.position);
    const name = `local_size_${COMPONENTS[i]}`;
    // A size that must be specialized may have 0 for its default, which GLSL cannot say.
    const count = Math.max(numberOf(size), 1);
    const fixed = i === 0 || count !== 1 ? [`${name} = ${count}`] : [];
    return id === undefined ? fixed : [...fixed, `${name}_id = ${id}`];
  });
}

export interface StageModes {
  /** Whole declarations. */
  readonly layouts: readonly string[];
  /** What stands in front of the body of `main`. */
  readonly attributes: string;
}

export function stageModes(context: GlslContext): StageModes {
  const { stage, modes, fn } = context.entry;
  checkRequiredMode(context);
  const inputs = workgroupLayouts(context);
  const outputs: string[] = [];
  const attributes: string[] = [];
  for (const { mode, operands } of modes.filter((each) => !IMPLIED.includes(each.mode))) {
    const name = enumerantTable(OperandKind.ExecutionMode).get(mode)?.name;
    const attribute = ATTRIBUTES[mode];
    if (attribute) {
      // They say nothing where there are no subgroups.
      if (!context.has("memory scopes")) {
        if (context.scan.traits & OpTrait.Subgroup)
          context.refuse(`execution mode like ${name}`, fn.position);
        continue;
      }
      context.extensions.add(attribute[1]);
      attributes.push(attribute[0]);
      continue;
    }
    const rows = ROWS.filter((row) => row[0] === mode);
    if (rows.length === 0) context.refuse(`execution mode like ${name}`, fn.position);
    const row = rows.find((each) => each[3].split(" ").includes(stage));
    if (mode === ExecutionMode.Invocations) {
      if (numberOf(operands[0]) === 1 && !context.has("invocations of a geometry shader")) continue;
      context.need("invocations of a geometry shader", fn.position);
    }
    if (
      row &&
      context.has(mode === ExecutionMode.EarlyFragmentTests ? "early tests" : "modes of stages")
    ) {
      const [, layout, direction, , extension] = row;
      const depth =
        mode === ExecutionMode.EarlyFragmentTests && findOutput(context.entry, BuiltIn.FragDepth);
      if (depth) context.need("depth output after early tests", fn.position);
      if (operands.length > 0 && numberOf(operands[0]) === 0 && !layout.startsWith("max_"))
        context.refuse(`${stage} shader with 0 ${layout}`, fn.position);
      (direction === "in" ? inputs : outputs).push(
        operands.length > 0 ? `${layout} = ${numberOf(operands[0])}` : layout,
      );
      if (extension)
        context.need(
          extension === INTERLOCK ? "fragment interlock" : `execution mode like ${name}`,
          fn.position,
          extension,
        );
    } else if (row) {
      // The other modes are about instructions and built-ins that such a profile refuses.
      if (mode === ExecutionMode.EarlyFragmentTests) checkEarlyTests(context, context.entry);
    } else if (
      mode !== ExecutionMode.OutputVertices &&
      !(stage === "tess-control" && DOMAINS.includes(mode))
    ) {
      const difference = `GLSL says ${name} only in the evaluation shader, so this one loses it`;
      context.diagnostics.inexact(
        "tessellation-modes",
        difference,
        fn.position,
        "link the two stages",
      );
    }
  }
  const declared = (list: string[], direction: string): string[] =>
    list.length > 0 ? [`${layoutOf(list)}${direction};`] : [];
  return {
    layouts: [...declared(inputs, "in"), ...declared(outputs, "out")],
    attributes: attributes.length > 0 ? `[[${attributes.join(", ")}]] ` : "",
  };
}

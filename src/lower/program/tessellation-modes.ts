import type { EntryPoint, Mode } from "../../ir/module.js";
import { ExecutionMode } from "../../spirv/grammar/enums.generated.js";

const TESSELLATION_MODES = [
  ...[
    ExecutionMode.Triangles,
    ExecutionMode.Quads,
    ExecutionMode.Isolines,
    ExecutionMode.PointMode,
  ],
  ...[
    ExecutionMode.SpacingEqual,
    ExecutionMode.SpacingFractionalEven,
    ExecutionMode.SpacingFractionalOdd,
  ],
  ...[ExecutionMode.VertexOrderCw, ExecutionMode.VertexOrderCcw],
];

/** SPIR-V lets either tessellation stage say how to tessellate, and GLSL only the second. */
export function shareTessellationModes(entries: readonly EntryPoint[]): void {
  const [control, evaluation] = ["tess-control", "tess-evaluation"].map((stage) =>
    entries.find((entry) => entry.stage === stage),
  );
  if (!control || !evaluation) return;
  const isMoved = ({ mode }: Mode): boolean => TESSELLATION_MODES.includes(mode);
  for (const moved of control.modes.filter(isMoved))
    if (!evaluation.modes.some(({ mode }) => mode === moved.mode)) evaluation.modes.push(moved);
  control.modes = control.modes.filter((mode) => !isMoved(mode));
}

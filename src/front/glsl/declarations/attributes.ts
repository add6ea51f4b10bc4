// `[[unroll]]` and the other attributes of statements and functions.
import type { Position } from "../../../base/sources.js";
import {
  ExecutionMode,
  FunctionControl,
  LoopControl,
  SelectionControl,
} from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import type { Hints } from "../../shared/tree.js";
import { parseNatural } from "../expressions/parser.js";
import type { Unit } from "../state/unit.js";

export interface Attribute {
  readonly name: string;
  readonly value: number | undefined;
  readonly position: Position;
}

export const NO_ATTRIBUTES: readonly Attribute[] = [];
const NO_HINTS: Hints = [];

const ATTRIBUTES =
  "EXT_control_flow_attributes EXT_function_control_attributes " +
  "EXT_subgroup_uniform_control_flow EXT_maximal_reconvergence";

export const SELECTION_HINTS = new Map([
  ["flatten", SelectionControl.Flatten],
  ["dont_flatten", SelectionControl.DontFlatten],
  ["branch", SelectionControl.DontFlatten],
]);

export const LOOP_HINTS = new Map([
  ["unroll", LoopControl.Unroll],
  ["dont_unroll", LoopControl.DontUnroll],
  ["loop", LoopControl.DontUnroll],
  ["dependency_infinite", LoopControl.DependencyInfinite],
  ["dependency_length", LoopControl.DependencyLength],
  ["min_iterations", LoopControl.MinIterations],
  ["max_iterations", LoopControl.MaxIterations],
  ["iteration_multiple", LoopControl.IterationMultiple],
  ["peel_count", LoopControl.PeelCount],
  ["partial_count", LoopControl.PartialCount],
]);

export const FUNCTION_HINTS = new Map([
  ["inline", FunctionControl.Inline],
  ["noinline", FunctionControl.DontInline],
]);

/** The attributes of an entry point. */
export const ENTRY_MODES = new Map([
  ["subgroup_uniform_control_flow", ExecutionMode.SubgroupUniformControlFlowKHR],
  ["maximally_reconverges", ExecutionMode.MaximallyReconvergesKHR],
]);

export function parseAttributes(unit: Unit): readonly Attribute[] {
  const { cursor, language } = unit;
  if (!cursor.at(Token.LeftBracket) || cursor.peek(1) !== Token.LeftBracket) return NO_ATTRIBUTES;
  language.require(ATTRIBUTES, "an attribute", cursor.advance());
  cursor.advance();
  const attributes: Attribute[] = [];
  do {
    const name = cursor.text;
    const position = cursor.expect(Token.Identifier);
    const value = cursor.accept(Token.LeftParen)
      ? parseNatural(unit, "not-constant", name)
      : undefined;
    if (value !== undefined) cursor.expect(Token.RightParen);
    attributes.push({ name, value, position });
  } while (cursor.accept(Token.Comma));
  cursor.expect(Token.RightBracket);
  cursor.expect(Token.RightBracket);
  return attributes;
}

/** The two lowest bits of every control mask are opposites, and neither has a parameter. */
const OPPOSITES = 3;

/** An attribute that the table lacks is ignored with a warning, as the extension asks. */
export function hintsOf(
  { diagnostics }: Unit,
  attributes: readonly Attribute[],
  table: ReadonlyMap<string, number>,
): Hints {
  if (attributes.length === 0) return NO_HINTS;
  let mask = 0;
  const parameters = new Map<number, number>();
  for (const { name, value, position } of attributes) {
    const bit = table.get(name);
    if (bit === undefined || bit >= LoopControl.DependencyLength !== (value !== undefined)) {
      diagnostics.warning("ignored-attribute", `the attribute '${name}' is ignored here`, position);
      continue;
    }
    mask = (bit & OPPOSITES ? mask & ~OPPOSITES : mask) | bit;
    if (value !== undefined) parameters.set(bit, value);
  }
  return [mask, ...[...parameters].sort(([a], [b]) => a - b).map(([, value]) => value)];
}

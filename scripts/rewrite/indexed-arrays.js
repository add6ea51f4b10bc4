// Reads arrays by index where the source uses `for…of` or `[a, b] =`, and sends `array.map` to
// map-packed.js.
//
// The first two go through the iterator protocol, which V8 removes only in its top tier. Until then
// they are several times slower than indexing, and their bulk makes that tier slow to arrive. A
// compiler has a flat profile and short runs, so that is where it lives.
import ts from "typescript";

/** The variables of every loop. No loop's body mentions them, so an inner loop can hide an outer's. */
export const LOOP_VARIABLES = ["array$", "index$"];

export function indexedArrays(checker) {
  function isArray(type) {
    if (type.isUnion()) return type.types.every(isArray);
    if (type.flags & ts.TypeFlags.Any) return false;
    return checker.isArrayLikeType(type) || /^(?:Ui|I)nt\d+Array$/.test(type.symbol?.name ?? "");
  }

  /** `[a, , b]` becomes `{0: a, 2: b}`. */
  function pattern(node, textOf) {
    if (!ts.isArrayBindingPattern(node) || !isArray(checker.getTypeAtLocation(node))) return;
    if (node.elements.some(({ dotDotDotToken }) => dotDotDotToken)) return;
    return `{${node.elements.flatMap((each, i) => (each.name ? `${i}: ${textOf(each)}` : []))}}`;
  }

  function loop(node, textOf) {
    if (!ts.isForOfStatement(node) || node.awaitModifier) return;
    if (!isArray(checker.getTypeAtLocation(node.expression))) return;
    const [array, index] = LOOP_VARIABLES.map((name) => name + node.pos);
    return `for (let ${array} = (${textOf(node.expression)}), ${index} = 0; ${index} < ${array}.length; ${index}++) {
      ${textOf(node.initializer)} = ${array}[${index}];
      ${textOf(node.statement)}
    }`;
  }

  function map(node, textOf) {
    if (!ts.isCallExpression(node) || ts.isOptionalChain(node) || node.arguments.length !== 1)
      return;
    const { name, expression } = node.expression;
    if (name?.text !== "map" || !checker.isArrayLikeType(checker.getTypeAtLocation(expression)))
      return;
    return ` mapPacked(${textOf(expression)}, ${textOf(node.arguments[0])})`;
  }

  return [pattern, loop, map];
}

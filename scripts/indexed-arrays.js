// An esbuild plugin that reads arrays by index where the source uses `for…of` or `[a, b] =`. It
// also sends `array.map` to map-packed.js.
//
// Both go through the iterator protocol, which V8 removes only in its top tier. Until then they
// are several times slower than indexing, and their bulk makes that tier slow to arrive. A compiler
// has a flat profile and short runs, so that is where it lives. Only types can tell what is an array.
import { resolve } from "node:path";
import ts from "typescript";

const MAP_PACKED = resolve("scripts/map-packed.js");

function isArray(checker, type) {
  if (type.isUnion()) return type.types.every((each) => isArray(checker, each));
  if (type.flags & ts.TypeFlags.Any) return false;
  return checker.isArrayLikeType(type) || /^(?:Ui|I)nt\d+Array$/.test(type.symbol?.name ?? "");
}

/** `[a, , b]` becomes `{0: a, 2: b}`. */
function patternText(checker, pattern, file) {
  const elementText = ({ dotDotDotToken, propertyName, name, initializer }) =>
    (dotDotDotToken ? "..." : "") +
    (propertyName ? `${propertyName.getText(file)}: ` : "") +
    patternText(checker, name, file) +
    (initializer ? ` = ${initializer.getText(file)}` : "");
  if (ts.isIdentifier(pattern)) return pattern.text;
  const { elements } = pattern;
  if (ts.isObjectBindingPattern(pattern)) return `{${elements.map(elementText)}}`;
  const hasRest = elements.some((element) => element.dotDotDotToken);
  if (hasRest || !isArray(checker, checker.getTypeAtLocation(pattern)))
    return pattern.getText(file);
  const keyed = elements.flatMap((element, i) =>
    element.name ? `${i}: ${elementText(element)}` : [],
  );
  return `{${keyed}}`;
}

function isArrayMap(checker, node) {
  if (!ts.isCallExpression(node) || ts.isOptionalChain(node) || node.arguments.length !== 1)
    return false;
  const { name, expression } = node.expression;
  return name?.text === "map" && checker.isArrayLikeType(checker.getTypeAtLocation(expression));
}

function rewritten(checker, file) {
  const source = (start, end) => file.text.slice(start, end);

  function textOf(node) {
    if (ts.isArrayBindingPattern(node))
      return source(node.pos, node.getStart(file)) + patternText(checker, node, file);
    if (
      ts.isForOfStatement(node) &&
      !node.awaitModifier &&
      isArray(checker, checker.getTypeAtLocation(node.expression))
    ) {
      const [array, index] = [`array$${node.pos}`, `index$${node.pos}`];
      return `${source(node.pos, node.getStart(file))}
        for (let ${array} = (${textOf(node.expression)}), ${index} = 0; ${index} < ${array}.length; ${index}++) {
          ${textOf(node.initializer)} = ${array}[${index}];
          ${textOf(node.statement)}
        }`;
    }
    if (isArrayMap(checker, node)) {
      const [callee, callback] = [node.expression.expression, node.arguments[0]];
      return ` mapPacked(${textOf(callee).trimStart()}, ${textOf(callback)})`;
    }
    let text = "";
    let copied = node.pos;
    ts.forEachChild(node, (child) => {
      text += source(copied, child.pos) + textOf(child);
      copied = child.end;
    });
    return text + source(copied, node.end);
  }

  const text = textOf(file);
  return text.includes("mapPacked(")
    ? `${text}\nimport { mapPacked } from ${JSON.stringify(MAP_PACKED)};`
    : text;
}

/** `program` is a TypeScript program that holds the sources. */
export function indexedArrays(program) {
  const checker = program.getTypeChecker();
  const texts = new Map();
  return {
    name: "indexed-arrays",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const file = program.getSourceFile(resolve(path));
        if (!file) return undefined;
        if (!texts.has(path)) texts.set(path, rewritten(checker, file));
        return { contents: texts.get(path), loader: "ts" };
      });
    },
  };
}

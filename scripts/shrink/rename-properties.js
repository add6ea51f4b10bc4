// Gives the properties that are not pinned short names. Most get one letter, because two can have
// the same one if no object has both.
import ts from "typescript";
import { LETTERS, LONGER_NAMES } from "./short-names.js";

/** Capitals are the members of enums, which esbuild replaces by their values. */
const RENAMED = /^[a-z]/;

/** A use in a file that is not favoured counts for this much. */
const OTHER_WEIGHT = 0.001;

/** The esbuild options that rename properties. Those of the `favoured` files choose first. */
export function renamingOptions(properties, favoured) {
  const weightOf = (node) => (favoured.has(node.getSourceFile()) ? 1 : OTHER_WEIGHT);
  const pinned = new Set();
  const weights = new Map();
  for (const { node, name, isPinned } of properties.spellings()) {
    if (isPinned || !RENAMED.test(name)) pinned.add(name);
    else weights.set(name, (weights.get(name) ?? 0) + weightOf(node));
  }

  const available = [
    ...LETTERS.filter((name) => !properties.askedKeys.has(name)),
    ...LONGER_NAMES.filter((name) => !pinned.has(name)),
  ];
  const objects = properties
    .namesByObject()
    .map((names) => ({ names, taken: new Set([...names].filter((name) => pinned.has(name))) }));
  const mangleCache = {};
  for (const [name] of [...weights].sort(([, a], [, b]) => b - a)) {
    const owners = objects.filter(({ names }) => names.has(name));
    mangleCache[name] = available.find((short) => owners.every(({ taken }) => !taken.has(short)));
    for (const { taken } of owners) taken.add(mangleCache[name]);
  }
  return { mangleProps: new RegExp(`^(?:${Object.keys(mangleCache).join("|")})$`), mangleCache };
}

/** The rewriting rule that quotes pinned properties, for esbuild leaves those that are quoted. */
export const quotePinned = (properties) => (node, textOf) => {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(node)) {
    if (!RENAMED.test(node.name.text) || !properties.isPinned(node)) return;
    return `${textOf(node.expression)}${node.questionDotToken ? "?." : ""}["${node.name.text}"]`;
  }
  if (node !== (parent.propertyName ?? parent.name) || !properties.isPinned(parent)) return;
  if (ts.isPropertyAccessExpression(parent) || ts.isParameter(parent)) return;
  const isShorthand =
    ts.isShorthandPropertyAssignment(parent) ||
    (ts.isBindingElement(parent) && !parent.propertyName);
  return isShorthand ? `"${node.text}": ${node.text}` : `"${node.text}"`;
};

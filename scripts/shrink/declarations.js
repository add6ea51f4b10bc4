// Takes a bundle apart into its declarations, and finds which of them each needs at import.
import { nodesIn, readProgram } from "./program.js";

const isFunction = ({ type }) => type.includes("Function");
export const isCall = ({ type }) => /^(?:Call|New|TaggedTemplate)Expression$/.test(type);

/** The nodes of a declaration that are evaluated at import. */
export const evaluatedIn = (root) => nodesIn(root, (node) => !isFunction(node));

/** Every text is one declarator of a `var`. An arrow is shorter than the word `function`. */
function declarationsIn(code, node) {
  const textOf = ({ start, end }) => code.slice(start, end);
  if (node.type === "VariableDeclaration")
    return node.declarations.map((each) => ({ node: each, text: textOf(each) }));
  // This is left of a constant that nothing uses, as a minifier cannot tell that it is pure.
  if (node.expression?.type === "TemplateLiteral") return [];
  if (node.type !== "FunctionDeclaration")
    throw new Error(`this statement runs at import: ${textOf(node).slice(0, 80)}`);
  const { id, body, generator, async } = node;
  const arrow = `${code.slice(id.end, body.start)}=>${textOf(body)}`;
  return [{ node, text: `${id.name}=${generator || async ? textOf(node) : arrow}` }];
}

/** What is called at import is pure, so its only needs are the declarations that it can reach. */
function findPrerequisites(declarations, { variables }) {
  const byNode = new Map(declarations.map((each) => [each.node, each]));
  const byIdentifier = new Map(
    variables.flatMap(({ references, defs }) =>
      references.map(({ identifier }) => [identifier, byNode.get(defs[0].node)]),
    ),
  );
  const mentionsIn = (nodes) => nodes.flatMap((node) => byIdentifier.get(node) ?? []);
  const mentions = new Map(declarations.map((each) => [each, mentionsIn(nodesIn(each.node))]));

  for (const each of declarations) {
    const evaluated = evaluatedIn(each.node);
    const needed = new Set(mentionsIn(evaluated));
    if (evaluated.some(isCall))
      for (const other of needed.add(each))
        for (const next of mentions.get(other)) needed.add(next);
    // A variable that was declared later cannot have been needed.
    const comesFirst = ({ node }) => isFunction(node) || node.start < each.node.start;
    each.prerequisites = [...needed].filter((other) => other !== each && comesFirst(other));
  }
}

/** `ending` is the list of exports, and the licences after it. */
export function readDeclarations(code) {
  const { tree, scopes } = readProgram(code);
  const declarations = tree.body.slice(0, -1).flatMap((node) => declarationsIn(code, node));
  findPrerequisites(declarations, scopes[0]);
  return { declarations, ending: code.slice(tree.body.at(-1).start) };
}

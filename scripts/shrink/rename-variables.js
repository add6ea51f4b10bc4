// Names a bundle's variables so that alike code is spelled alike, which is what gzip rewards.
import { LOOP_VARIABLES } from "../rewrite/indexed-arrays.js";
import { edited, nodesIn, readProgram } from "./program.js";
import { LETTERS, LONGER_NAMES } from "./short-names.js";

/** The first letters are kept for locals, and the last for loops. */
const MODULE_LETTERS = LETTERS.slice(10, -LOOP_VARIABLES.length);
const LOOP_LETTERS = LETTERS.slice(-LOOP_VARIABLES.length);
const LOCAL_NAMES = [...LETTERS.slice(0, -LOOP_VARIABLES.length), ...LONGER_NAMES];

/** The most used get a letter. The rest go in order, so that neighbours share their first one. */
function nameModuleVariables({ variables }, names) {
  const byUse = [...variables].sort((a, b) => b.references.length - a.references.length);
  byUse.slice(0, MODULE_LETTERS.length).forEach((each, i) => names.set(each, MODULE_LETTERS[i]));
  const others = variables.filter((each) => !names.has(each));
  others.forEach((each, i) => names.set(each, LONGER_NAMES[i]));
}

/** `wishes` has the name that a declaration would best be given, by its identifier. */
function nameLocals({ variables, through }, wishes, names) {
  const taken = new Set(
    through.map(({ resolved, identifier }) => names.get(resolved) ?? identifier.name),
  );
  const give = (variable, name) => {
    if (!name || taken.has(name) || names.has(variable)) return;
    names.set(variable, name);
    taken.add(name);
    // A class declares its name twice: outside itself, and again inside.
    wishes.set(variable.identifiers[0], name);
  };
  const declared = variables.filter(({ identifiers }) => identifiers.length > 0);
  for (const variable of declared) {
    give(variable, LOOP_LETTERS[LOOP_VARIABLES.findIndex((x) => variable.name.startsWith(x))]);
    give(variable, wishes.get(variable.identifiers[0]));
  }
  for (const variable of declared)
    give(
      variable,
      LOCAL_NAMES.find((name) => !taken.has(name)),
    );
}

function respelled(code, nodes, names) {
  const spellings = new Map();
  for (const [{ identifiers, references }, name] of names)
    for (const { start } of [...identifiers, ...references.map(({ identifier }) => identifier)])
      spellings.set(start, name);

  const edits = [];
  const edit = ({ start, end }, text) => {
    edits.push({ start, end, text });
    spellings.delete(start);
  };
  for (const node of nodes) {
    const name = spellings.get(node.start);
    if (name && node.shorthand) edit(node.key, `${node.key.name}:${name}`);
    else if (node.type === "ExportSpecifier") edit(node, `${name} as ${node.exported.name}`);
    else if (name && node.type === "Identifier") edit(node, name);
  }
  return edited(code, edits);
}

export function renameVariables(code) {
  const { tree, scopes } = readProgram(code);
  const nodes = nodesIn(tree);
  // `{a}` is shorter than `{a:b}`.
  const wishes = new Map();
  for (const { type, computed, key, value } of nodes)
    if (type === "Property" && !computed && key.name?.length === 1) wishes.set(value, key.name);
  const names = new Map();
  nameModuleVariables(scopes[0], names);
  for (const scope of scopes.slice(1)) nameLocals(scope, wishes, names);
  return respelled(code, nodes, names);
}

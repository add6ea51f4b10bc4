// Reads and edits the text of a bundle.
import { parse } from "acorn";
import { analyze } from "eslint-scope";

const OPTIONS = { ecmaVersion: 2022, sourceType: "module", ranges: true };

/** `scopes` has the module's first, and each before those that are inside it. */
export function readProgram(code) {
  const tree = parse(code, OPTIONS);
  return { tree, scopes: analyze(tree, OPTIONS).scopes.slice(1) };
}

/** The node and all below it, each before its children. `enters` can keep it out of some. */
export function nodesIn(root, enters = () => true) {
  const nodes = [];
  const add = (node) => {
    nodes.push(node);
    if (!enters(node)) return;
    for (const child of Object.values(node).flat()) if (child?.type) add(child);
  };
  add(root);
  return nodes;
}

/** Each edit has a `start`, an `end` and the `text` to put there. */
export function edited(code, edits) {
  let result = "";
  let copied = 0;
  for (const { start, end, text } of [...edits].sort((a, b) => a.start - b.start)) {
    result += code.slice(copied, start) + text;
    copied = end;
  }
  return result + code.slice(copied);
}

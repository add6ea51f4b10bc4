// An esbuild plugin that rewrites the source by rules that need its types.
import { resolve } from "node:path";
import ts from "typescript";

const MAP_PACKED = resolve("scripts/rewrite/map-packed.js");

function rewritten(file, rules) {
  function textOfChildren(node) {
    let text = "";
    let copied = node.pos;
    ts.forEachChild(node, (child) => {
      text += file.text.slice(copied, child.pos) + textOf(child);
      copied = child.end;
    });
    return text + file.text.slice(copied, node.end);
  }

  function textOf(node, first = 0) {
    for (let i = first; i < rules.length; i++) {
      const text = rules[i](node, (part) => textOf(part, part === node ? i + 1 : 0).trim());
      if (text !== undefined) return file.text.slice(node.pos, node.getStart(file)) + text;
    }
    return textOfChildren(node);
  }

  return `${textOfChildren(file)}\nimport { mapPacked } from ${JSON.stringify(MAP_PACKED)};`;
}

/**
 * `program` is a TypeScript program that holds the sources. A rule takes a node and a function that
 * gives the rewritten text of a child, or of the node itself under the later rules. It gives the
 * node's new text, or undefined to leave it.
 */
export function rewriting(program, rules) {
  const texts = new Map();
  return {
    name: "rewriting",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const file = program.getSourceFile(resolve(path));
        if (!file) return undefined;
        if (!texts.has(path)) texts.set(path, rewritten(file, rules));
        return { contents: texts.get(path), loader: "ts" };
      });
    },
  };
}

// Lint rules that hold src/ to the structure in docs/architecture.md.
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** A layer may import those before it. */
const LAYERS = [
  "base",
  "spirv",
  "ir",
  "front",
  "optimize",
  "lower",
  "reflect",
  "webgpu",
  "back",
  "api",
  "service",
  "cli",
  "plugin",
];
/** Only api/ joins a front end to what follows it. */
const BLIND_TO_FRONT = ["optimize", "lower", "reflect", "back"];
/** The folders of front/ and back/ that belong to no one language. */
const COMMON = ["shared", "preprocess", "text"];

function objection([layer, part], [otherLayer, otherPart]) {
  if (LAYERS.indexOf(otherLayer) > LAYERS.indexOf(layer)) {
    return `${layer}/ may not import ${otherLayer}/`;
  }
  if (otherLayer === "front" && BLIND_TO_FRONT.includes(layer)) {
    return `${layer}/ may not import front/`;
  }
  const hasLanguages = layer === otherLayer && (layer === "front" || layer === "back");
  if (hasLanguages && part !== otherPart && !COMMON.includes(otherPart)) {
    return `${layer}/${part} may not import ${layer}/${otherPart}`;
  }
}

const importDirection = {
  create(context) {
    const foldersOf = (path) => relative(SOURCE, path).split(sep);
    const check = ({ source }) => {
      if (!source?.value?.startsWith(".")) return;
      const imported = resolve(dirname(context.filename), source.value);
      const message = objection(foldersOf(context.filename), foldersOf(imported));
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

const noWorkAtImport = {
  create(context) {
    if (context.filename.startsWith(resolve(SOURCE, "cli"))) return {};
    const { sourceCode } = context;
    const report = (node) => {
      context.report({ node, message: "Nothing runs at import time: wrap it in lazy()." });
    };
    return {
      "Program > :statement"(node) {
        if (!node.type.endsWith("Declaration")) report(node);
      },
      "CallExpression, NewExpression"(node) {
        if (sourceCode.getScope(node).variableScope.type !== "module") return;
        const isCheap = ["lazy", "Map", "Set", "WeakMap"].includes(node.callee.name);
        const isMarked = sourceCode.getCommentsBefore(node).some((c) => /__PURE__/.test(c.value));
        if (!isCheap && !isMarked) report(node);
      },
    };
  },
};

export const architecture = {
  rules: { "import-direction": importDirection, "no-work-at-import": noWorkAtImport },
};

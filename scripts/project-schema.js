// Writes the JSON schema of spirant.json. Names and values come from the rules that check the file,
// and descriptions from the comments on the options, so that none of them can drift apart.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileRules } from "../src/cli/project/rules.ts";

const STRINGS = { type: "array", items: { type: "string" } };
const orMany = (schema) => ({ anyOf: [schema, { type: "array", items: schema, minItems: 1 }] });

/** What a rule's words do not tell. */
const SHAPES = {
  entryPoint: orMany({ type: "string" }),
  includeDirs: STRINGS,
  defines: { type: "object", additionalProperties: { type: ["string", "number", "boolean"] } },
};

const SAMPLES = { boolean: true, string: "", integer: 1, array: [], object: {} };

function schemaOf({ expected, accepts }) {
  const listed = /one of ((?:(?:"[^"]*"|\w+)(?:, (?!or )|$|(?=, or )))+)/.exec(expected)?.[1];
  if (!listed) {
    const types = Object.keys(SAMPLES).filter((type) => accepts(SAMPLES[type]));
    return { type: expected.startsWith("{") ? "object" : types };
  }
  const values = JSON.parse(`[${listed}]`);
  const choices = [
    accepts(values[0]) && { enum: values },
    accepts([values[0]]) && {
      type: "array",
      items: { enum: values },
      minItems: accepts([]) ? 0 : 1,
    },
    !values.includes(true) && accepts(true) && { type: "boolean" },
  ].filter(Boolean);
  if (choices.length === 0) return { type: accepts([]) ? "array" : "object" };
  return choices.length === 1 ? choices[0] : { anyOf: choices };
}

function commentsIn(path) {
  const fields = readFileSync(path, "utf8").matchAll(/\/\*\* (.*) \*\/\n {2}(\w+)\?:/g);
  return Object.fromEntries(Array.from(fields, ([, comment, name]) => [name, comment]));
}

const comments = {
  ...commentsIn("src/api/compile-options.ts"),
  ...commentsIn("src/service/interface.ts"),
};
const options = Object.fromEntries(
  Object.entries(fileRules()).map(([name, rule]) => [
    name,
    {
      description: comments[name] ?? `It must be ${rule.expected}.`,
      ...(SHAPES[name] ?? schemaOf(rule)),
    },
  ]),
);

const files = {
  description: "Globs, from this file's folder. One without a slash is of a file's own name.",
  ...orMany({ type: "string", minLength: 1 }),
};
const override = {
  type: "object",
  properties: { files, ...options },
  required: ["files"],
  additionalProperties: false,
};
const schema = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "spirant.json",
  type: "object",
  properties: {
    $schema: { type: "string" },
    ...options,
    overrides: {
      description: "Options for some files. A later one wins.",
      type: "array",
      items: override,
    },
  },
  additionalProperties: false,
};

mkdirSync("dist", { recursive: true });
writeFileSync("dist/schema.json", `${JSON.stringify(schema, null, 2)}\n`);

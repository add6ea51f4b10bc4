// Colours for every language of the page, from two lists of patterns.
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";

const words = (list: string): RegExp => new RegExp(`(?:${list.trim().replace(/\s+/g, "|")})\\b`);

const KEYWORDS = words(`
  alias attribute break buffer case cbuffer const continue continuing default discard do else enable
  false flat fn for groupshared highp if in inout layout let loop lowp mediump out override
  precision readonly register requires return shared static struct switch true uniform var varying
  while writeonly constant device kernel namespace template thread threadgroup typedef using
`);

const TYPES = words(`
  void [fiu](?:16|32) (?:bool|u?int|float|half|double)(?:[1-4](?:x[1-4])?)? [biud]?vec[2-4][fhiu]?
  d?mat[2-4](?:x[2-4])?[fh]? array atomic ptr sampler(?:_comparison)? texture_\\w+
  [iu]?(?:sampler|image|texture)(?:[1-3]D|Cube|Buffer)\\w* (?:RW)?Texture\\w+ SamplerState
`);

const NUMBER = { regex: /0x[\da-f]+u?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?[a-z]*/i, token: "number" };
const STRING = { regex: /"(?:[^"\\]|\\.)*"/, token: "string" };

const SHADER = simpleMode({
  start: [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /\/\*/, token: "comment", next: "comment" },
    { regex: /[#@]\s*\w+/, token: "meta" },
    { regex: KEYWORDS, token: "keyword" },
    { regex: TYPES, token: "typeName" },
    { regex: /[a-z_]\w*(?=\()/i, token: "labelName" },
    { regex: /[a-z_]\w*/i, token: "variableName" },
    { regex: /\{/, indent: true },
    { regex: /\}/, dedent: true },
    NUMBER,
    STRING,
  ],
  comment: [
    { regex: /.*?\*\//, token: "comment", next: "start" },
    { regex: /.*/, token: "comment" },
  ],
  languageData: { commentTokens: { line: "//" } },
});

const ASSEMBLY = simpleMode({
  start: [
    { regex: /(?:;|\/\/).*/, token: "comment" },
    { regex: /Op[A-Z]\w*/, token: "keyword" },
    { regex: /%\w+|[a-z]\w*/, token: "variableName" },
    { regex: /[A-Z]\w*/, token: "typeName" },
    NUMBER,
    STRING,
  ],
  languageData: { commentTokens: { line: ";" } },
});

const shader = StreamLanguage.define(SHADER);
const assembly = StreamLanguage.define(ASSEMBLY);
const classes = syntaxHighlighting(classHighlighter);

export const highlighting = (language: string): Extension => [
  language === "spirv" || language === "listing" ? assembly : shader,
  classes,
];

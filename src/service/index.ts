// The entry point `spirant/service`: what an editor asks about a shader. It takes texts and offsets,
// and leaves plain data. It knows no protocol and no file system, so it runs in a browser too. There
// is no parser here: the front ends tell an observer what each name means while they check it.
//
//   text       words, brackets and paths
//   languages  a recorder for each front end, which turns the compiler's objects into entities
//   project    files and their options, and the shader in whose context a header is read
//   analysis   one run of a front end, and what each word of a file means by it
//   features   one file for each kind of request
import { Analysis } from "./analysis/analysis.js";
import { FileView } from "./analysis/file-view.js";
import { completionsAt } from "./features/completion.js";
import { definitionAt, hoverAt } from "./features/hover.js";
import { symbolsOf, tokensOf } from "./features/outline.js";
import { outputOf } from "./features/output.js";
import { problemsOf } from "./features/problems.js";
import { referencesAt } from "./features/references.js";
import { renameAt, renameSpanAt } from "./features/rename.js";
import { signatureHelpAt } from "./features/signature-help.js";
import type { LanguageService, Refusal, ServiceHost } from "./interface.js";
import { Workspace } from "./project/workspace.js";

export type * from "./interface.js";

const UNKNOWN: Refusal = { refusal: "this file is not known to be a shader" };

export function createLanguageService(host: ServiceHost = {}): LanguageService {
  const workspace = new Workspace(host);

  function inView<T>(
    fileName: string,
    answer: (view: FileView) => T,
    isThorough = false,
  ): T | undefined {
    const view = workspace.analysisOf(fileName, isThorough)?.viewOf(fileName);
    return view && answer(view);
  }

  function whileTyping<T>(fileName: string, answer: (view: FileView) => T): T | undefined {
    const view = workspace.quickViewOf(fileName);
    return view && answer(view);
  }

  function inShader<T>(
    fileName: string,
    answer: (analysis: Analysis) => T,
    isThorough: boolean,
  ): T | undefined {
    const analysis = workspace.analysisOf(fileName, isThorough);
    return analysis && answer(analysis);
  }

  return {
    update: (fileName, text, language) => workspace.update(fileName, text, language),
    close: (fileName) => workspace.close(fileName),
    refresh: () => workspace.refresh(),
    diagnostics: (fileName, { thorough = false } = {}) =>
      inShader(fileName, (analysis) => problemsOf(analysis, fileName, thorough), thorough) ?? [],
    hover: (fileName, offset) => inView(fileName, (view) => hoverAt(view, offset)),
    definition: (fileName, offset) => inView(fileName, (view) => definitionAt(view, offset)),
    references: (fileName, offset, { inFile = false } = {}) =>
      inView(fileName, (view) => referencesAt(workspace, view, offset, inFile), !inFile) ?? [],
    renameSpan: (fileName, offset) =>
      inView(fileName, (view) => renameSpanAt(view, offset)) ?? UNKNOWN,
    rename: (fileName, offset, name) =>
      inView(fileName, (view) => renameAt(workspace, view, offset, name), true) ?? UNKNOWN,
    completions: (fileName, offset) =>
      whileTyping(fileName, (view) => completionsAt(view, workspace.files, offset)),
    signatureHelp: (fileName, offset) =>
      whileTyping(fileName, (view) => signatureHelpAt(view, offset)),
    symbols: (fileName) => inView(fileName, symbolsOf) ?? [],
    tokens: (fileName) => inView(fileName, tokensOf) ?? [],
    inactiveRegions: (fileName) => inView(fileName, ({ words }) => [...words.inactive]) ?? [],
    output: (fileName, to) =>
      inShader(fileName, (analysis) => outputOf(analysis, to), true) ?? UNKNOWN,
  };
}

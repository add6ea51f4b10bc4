// The errors that one click can put right.
import type { Diagnostic } from "../../src/api/index.js";
import { CHOICES, type State } from "../state/state.js";
import { recognize } from "./recognize.js";

export interface Remedy {
  readonly label: string;
  readonly changes: Partial<State>;
}

/** Puts a line after any `#version` and `#extension`, which must come first. */
function declaring(line: string, { source }: State): Partial<State> {
  const last = [...source.matchAll(/^[ \t]*#[ \t]*(?:version|extension)\b.*\n/gm)].at(-1);
  const at = last ? last.index + last[0].length : 0;
  return { source: `${source.slice(0, at)}${line}\n${source.slice(at)}` };
}

function remediesFor({ code, message, hint, lineText = "" }: Diagnostic, state: State): Remedy[] {
  const difference = /allow "([\w-]+)"/.exec(message)?.[1];
  if (code === "inexact-translation" && difference) {
    const approximate = [state.settings?.approximate ?? [], difference].flat() as string[];
    return [
      { label: `Allow ${difference}`, changes: { settings: { ...state.settings, approximate } } },
    ];
  }
  const precision = /precision highp \w+;/.exec(`${message} ${hint}`)?.[0];
  if (precision) return [{ label: `Add ${precision}`, changes: declaring(precision, state) }];
  // The site knows a channel's type from its own menus.
  const channel = /\biChannel[0-3]\b/.exec(lineText)?.[0];
  if (code === "no-matching-overload" && channel && /sampler2D, vec3/.test(message)) {
    return ["samplerCube", "sampler3D"].map((type) => ({
      label: `Make ${channel} a ${type}`,
      changes: declaring(`uniform highp ${type} ${channel};`, state),
    }));
  }
  return [];
}

function otherReading(state: State): Remedy[] {
  const kind = recognize(state.source);
  if (!kind) return [];
  const { from, dialect, stage } = kind;
  if (from !== state.from) return [{ label: `Read it as ${CHOICES.from[from]}`, changes: kind }];
  if (from !== "glsl") return [];
  if (dialect === "opengl" && state.dialect !== dialect)
    return [{ label: "Read it as OpenGL's GLSL", changes: kind }];
  // "fragment" is only what is left when there is no sign.
  const isOtherStage = stage !== state.stage && stage !== "fragment";
  return isOtherStage ? [{ label: `Read it as a ${stage} shader`, changes: kind }] : [];
}

export function remediesOf(state: State, diagnostics: readonly Diagnostic[]): Remedy[] {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return [];
  const all = [...otherReading(state), ...errors.flatMap((error) => remediesFor(error, state))];
  return [...new Map(all.map((remedy) => [remedy.label, remedy])).values()];
}

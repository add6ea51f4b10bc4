// Source maps, version 3. A map costs nothing until it is asked for: the printer then runs again,
// and puts a mark with a source position in front of each statement and operation.
import { NOWHERE, type Position, type Sources } from "../../../base/sources.js";

export interface SourceMap {
  version: 3;
  /** The names of the files, whatever `#line` calls them. */
  sources: string[];
  /** The text of each. */
  sourcesContent: (string | null)[];
  names: string[];
  mappings: string;
}

/** No identifier or literal has these characters. */
export const MARK_START = "\x01";
export const MARK_END = "\x02";

export const anyMark = (): RegExp => new RegExp(`${MARK_START}(-?\\d+)${MARK_END}`, "g");

/** Gives the text to put in front of what comes from a position. */
export type Marker = (position: Position) => string;

export const withoutMarks: Marker = () => "";
export const withMarks: Marker = (position) =>
  position === NOWHERE ? "" : MARK_START + position + MARK_END;

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_BITS = 5;
const CONTINUES = 1 << DIGIT_BITS;

export function encodeNumber(number: number): string {
  let rest = number < 0 ? (-number << 1) | 1 : number << 1;
  let text = "";
  for (; rest >= CONTINUES; rest >>>= DIGIT_BITS) text += BASE64[CONTINUES | (rest % CONTINUES)];
  return text + BASE64[rest];
}

function decodeNumbers(segment: string): number[] {
  const numbers: number[] = [];
  let bits = 0;
  let shift = 0;
  for (const character of segment) {
    const digit = BASE64.indexOf(character);
    bits |= (digit % CONTINUES) << shift;
    shift += DIGIT_BITS;
    if (digit >= CONTINUES) continue;
    numbers.push(bits & 1 ? -(bits >>> 1) : bits >>> 1);
    bits = shift = 0;
  }
  return numbers;
}

/** The map for the text that is left when the marks are taken out. Binary input has no lines. */
export function sourceMapOf(marked: string, sources: Sources): SourceMap {
  const map: SourceMap = { version: 3, sources: [], sourcesContent: [], names: [], mappings: "" };
  // Fields are relative to the previous segment's: generated column, file, line and column.
  const previous = [0, 0, 0, 0];

  function encodeLine(line: string): string {
    const [head, ...pieces] = line.split(MARK_START);
    const segments: string[] = [];
    let column = head.length;
    previous[0] = 0;
    for (const piece of pieces) {
      const [position, text] = piece.split(MARK_END);
      const location = sources.locate(Number(position));
      // Of several marks at one place, the last is the most exact.
      if (text !== "" && location && !location.source.isBinary) {
        // A map must lead into `sourcesContent`, so it does not follow `#line`.
        const { source, physicalLine } = location;
        if (!map.sources.includes(source.name)) {
          map.sources.push(source.name);
          map.sourcesContent.push(source.text);
        }
        const fields = [
          column,
          map.sources.indexOf(source.name),
          physicalLine - 1,
          location.column - 1,
        ];
        segments.push(fields.map((field, i) => encodeNumber(field - previous[i])).join(""));
        previous.splice(0, fields.length, ...fields);
      }
      column += text.length;
    }
    return segments.join(",");
  }

  map.mappings = marked.split("\n").map(encodeLine).join(";");
  return map;
}

/** Lines and columns count from 1. */
export interface OriginalPlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly lineText: string | undefined;
}

/** Where the text at a place in the output comes from, if anything on its line has a source. */
export function originalPlace(
  map: SourceMap,
  line: number,
  column: number,
): OriginalPlace | undefined {
  const fields = [0, 0, 0, 0];
  let found: number[] | undefined;
  map.mappings.split(";", line).forEach((segments, index) => {
    fields[0] = 0;
    for (const segment of segments ? segments.split(",") : []) {
      decodeNumbers(segment).forEach((step, i) => (fields[i] += step));
      if (index === line - 1 && (!found || fields[0] < column)) found = [...fields];
    }
  });
  if (!found) return undefined;
  const [, file, sourceLine, sourceColumn] = found;
  const lineText = map.sourcesContent[file]?.split(/\r\n?|\n/)[sourceLine];
  return { file: map.sources[file], line: sourceLine + 1, column: sourceColumn + 1, lineText };
}

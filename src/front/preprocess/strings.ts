// C's escapes, which the strings of GLSL and HLSL share.

const ESCAPES: Record<string, string | undefined> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** The text of a string or character literal, given with its quotes. */
export function unquote(spelling: string): string {
  return spelling.slice(1, -1).replace(/\\(x[\da-f]+|[0-7]{1,3}|.)/gi, (_, escape: string) => {
    if (/^x./.test(escape)) return String.fromCharCode(parseInt(escape.slice(1), 16));
    if (/^[0-7]/.test(escape)) return String.fromCharCode(parseInt(escape, 8));
    return ESCAPES[escape] ?? escape;
  });
}

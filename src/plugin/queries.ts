// The queries that an import may have: `?link=quad.vert` and `?alone`.

export interface ShaderId {
  readonly fileName: string;
  /** The other stage, named as in an `#include`. */
  readonly partner?: string;
  readonly isAlone?: boolean;
}

/** Valid in Go too, for esbuild. */
export const OWN_QUERY = /\?(alone|link=.+)$/;

/**
 * Splits an import into the file and the query for its id. Bundlers treat an id as a path or a URL,
 * which would not leave a partner such as `../quad.vert` as it is, so the name is encoded.
 */
export function splitImport(specifier: string): [file: string, query: string] | undefined {
  const match = OWN_QUERY.exec(specifier);
  if (!match) return undefined;
  const partner = Buffer.from(match[1].slice("link=".length)).toString("hex");
  return [specifier.slice(0, match.index), match[1] === "alone" ? "?alone" : `?linked=${partner}`];
}

/** Another query, such as Vite's `?raw`, or a leading zero marks a module as another plugin's. */
export function parseId(id: string): ShaderId | undefined {
  const match = /^([^?\0]+)(?:\?(?:(alone)|linked=([\da-f]+)))?$/.exec(id);
  if (!match) return undefined;
  const [, fileName, alone, partner] = match;
  return {
    fileName,
    isAlone: alone !== undefined,
    partner: partner && Buffer.from(partner, "hex").toString(),
  };
}

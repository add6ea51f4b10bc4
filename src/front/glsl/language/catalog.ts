// The extensions and stages that only SPIR-V can express are rows that come from outside the front
// end, and are loaded when a shader asks for them. ../extensions has them.

/** One shader's view of those rows. Each layer names the part of them that it reads. */
export class Catalog<Rows> {
  rows: Rows | undefined = undefined;

  constructor(private readonly load: (() => Rows) | undefined) {}

  /** Whether that added any rows. */
  open(): boolean {
    if (this.rows || !this.load) return false;
    this.rows = this.load();
    return true;
  }
}

/** A table that is built on first use: once without the catalog's rows, and once with them. */
export function catalogTable<Rows, Table extends object>(
  build: (rows: Rows | undefined) => Table,
): (catalog: Pick<Catalog<Rows>, "rows">) => Table {
  let plain: Table | undefined;
  let whole: Table | undefined;
  return ({ rows }) => (rows ? (whole ??= build(rows)) : (plain ??= build(undefined)));
}

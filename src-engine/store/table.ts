import type { Database } from "./database.ts";

type Columns<Row> = { booleans?: (keyof Row & string)[]; json?: (keyof Row & string)[] };

/** Rows with an `id`, whose fields are named as their columns. */
export class Table<Row extends { id: string }> {
  readonly #db: Database;
  readonly #name: string;
  readonly #booleans: string[];
  readonly #json: string[];

  constructor(db: Database, name: string, { booleans = [], json = [] }: Columns<Row> = {}) {
    this.#db = db;
    this.#name = name;
    this.#booleans = booleans;
    this.#json = json;
  }

  #encode(fields: Partial<Row>): { names: string[]; values: unknown[] } {
    const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
    const values = entries.map(([name, value]) => {
      if (value !== null && this.#json.includes(name)) return JSON.stringify(value);
      return typeof value === "boolean" ? Number(value) : value;
    });
    return { names: entries.map(([name]) => name), values };
  }

  #decode(row: Record<string, unknown>): Row {
    for (const name of this.#booleans) if (row[name] !== null) row[name] = row[name] === 1;
    for (const name of this.#json) if (row[name] !== null) row[name] = JSON.parse(row[name] as string);
    return row as Row;
  }

  /** `clause` is SQL of our own, such as "WHERE runId = ?". */
  select(clause: string, ...params: unknown[]): Row[] {
    const rows = this.#db.all<Record<string, unknown>>(`SELECT * FROM ${this.#name} ${clause}`, ...params);
    return rows.map((row) => this.#decode(row));
  }

  find(id: string): Row | undefined {
    return this.select("WHERE id = ?", id)[0];
  }

  /** For an id that the engine itself holds, where a missing row is a bug. */
  get(id: string): Row {
    const row = this.find(id);
    if (!row) throw new Error(`There is no ${this.#name} ${id}.`);
    return row;
  }

  insert(row: Row): Row {
    const { names, values } = this.#encode(row);
    this.#db.run(`INSERT INTO ${this.#name} (${names.join()}) VALUES (${names.map(() => "?").join()})`, ...values);
    return row;
  }

  /** Fields that are undefined stay as they are. */
  update(id: string, patch: Partial<Row>): Row {
    const { names, values } = this.#encode(patch);
    const assignments = names.map((name) => `${name} = ?`).join();
    if (assignments) this.#db.run(`UPDATE ${this.#name} SET ${assignments} WHERE id = ?`, ...values, id);
    return this.get(id);
  }

  delete(id: string): void {
    this.#db.run(`DELETE FROM ${this.#name} WHERE id = ?`, id);
  }
}

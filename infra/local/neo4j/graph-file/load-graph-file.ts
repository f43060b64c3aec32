import neo4j, { Neo4jError, type Driver } from 'neo4j-driver';
import { messageOf } from '../../start-error.ts';
import { parseRecord, TEMPORAL_TYPES, type FileNode, type FileRelationship } from './parse-record.ts';
import { fileError, readLines, type Line } from './read-lines.ts';

export interface LoadOptions {
  onProgress?: (line: string) => void;
  signal?: AbortSignal;
}

export interface GraphSize {
  nodes: number;
  relationships: number;
}

/** One transaction, well within the memory that the local Neo4j allows it. */
const BATCH = { lines: 10_000, characters: 2_000_000 };
const PROGRESS_LINES = 250_000;

const SET_PROPERTIES = `
  SET x = row.plain
  FOREACH (property IN row.temporal |
    FOREACH (list IN [[value IN property.values |
      CASE value.type ${TEMPORAL_TYPES.map((type) => `WHEN '${type}' THEN ${type}(value.text)`).join(' ')} END]] |
      SET x[property.key] = CASE WHEN property.isList THEN list ELSE list[0] END))`;

const CREATE_NODES = `
  UNWIND $rows AS row
  CREATE (x:$(row.labels)) ${SET_PROPERTIES}
  RETURN collect(elementId(x)) AS created`;

const CREATE_RELATIONSHIPS = `
  UNWIND $rows AS row
  MATCH (a) WHERE elementId(a) = row.start
  MATCH (b) WHERE elementId(b) = row.end
  CREATE (a)-[x:$(row.type)]->(b) ${SET_PROPERTIES}
  RETURN [] AS created LIMIT 1`;

type Row<Record = FileNode | FileRelationship> = Record & { line: number };

async function* inBatches(lines: AsyncIterable<Line>, wanted: (line: Line) => boolean): AsyncGenerator<Line[]> {
  let batch: Line[] = [];
  let characters = 0;
  for await (const line of lines) {
    if (!wanted(line)) continue;
    characters += line.text.length;
    if (batch.push(line) < BATCH.lines && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  yield batch;
}

class Load {
  private readonly driver: Driver;
  private readonly path: string;
  /** Neo4j's id for each id of the file, so that finding a relationship's ends needs no index and leaves no mark. */
  private readonly created = new Map<string, string>();
  private relationships = 0;

  constructor(driver: Driver, path: string) {
    this.driver = driver;
    this.path = path;
  }

  async run({ onProgress, signal }: LoadOptions): Promise<GraphSize> {
    // Of a relationship that comes before its nodes only the line's number is kept, for a second reading.
    const early = new Set<number>();
    await this.pass(inBatches(readLines(this.path, signal), Boolean), ({ line }) => early.add(line), onProgress);
    if (early.size > 0) {
      const batches = inBatches(readLines(this.path, signal), ({ number }) => early.has(number));
      await this.pass(batches, (row) => this.refuseLoose(row), onProgress);
    }
    if (this.created.size === 0) throw fileError(this.path, 'it holds no nodes.');
    return this.size;
  }

  private async pass(
    batches: AsyncIterable<Line[]>,
    onLoose: (row: Row<FileRelationship>) => void,
    onProgress?: (line: string) => void,
  ): Promise<void> {
    const milestone = () => Math.floor((this.created.size + this.relationships) / PROGRESS_LINES);
    for await (const lines of batches) {
      const before = milestone();
      const rows = lines.map((line) => this.parse(line));
      await this.addNodes(rows.filter((row) => 'labels' in row));
      await this.addRelationships(
        rows.filter((row) => 'type' in row),
        onLoose,
      );
      if (milestone() > before) onProgress?.(`  ${describeSize(this.size)} so far`);
    }
  }

  private get size(): GraphSize {
    return { nodes: this.created.size, relationships: this.relationships };
  }

  private parse({ number, text }: Line): Row {
    try {
      return { ...parseRecord(text), line: number };
    } catch (error) {
      throw fileError(this.path, messageOf(error), number);
    }
  }

  private refuseLoose({ start, end, line }: Row<FileRelationship>): never {
    const [side, id] = this.created.has(start) ? ['end', end] : ['start', start];
    throw fileError(this.path, `${side}: no node has the id ${id}.`, line);
  }

  private async addNodes(rows: Row<FileNode>[]): Promise<void> {
    const elementIds = await this.write(CREATE_NODES, rows);
    for (const [index, { id, line }] of rows.entries()) {
      if (this.created.has(id)) throw fileError(this.path, `an earlier node has the id ${id} too.`, line);
      this.created.set(id, elementIds[index]!);
    }
  }

  private async addRelationships(rows: Row<FileRelationship>[], onLoose: (row: Row<FileRelationship>) => void) {
    const joined = [];
    for (const row of rows) {
      const [start, end] = [this.created.get(row.start), this.created.get(row.end)];
      if (start && end) joined.push({ ...row, start, end });
      else onLoose(row);
    }
    await this.write(CREATE_RELATIONSHIPS, joined);
    this.relationships += joined.length;
  }

  /** Neo4j does not say which row it refuses, so a refused batch is halved until one row is left. */
  private async write(statement: string, rows: Row[]): Promise<string[]> {
    const [first] = rows;
    if (!first) return [];
    try {
      const { records } = await this.driver.executeQuery(statement, { rows });
      return records[0]?.get('created') as string[];
    } catch (error) {
      if (!(error instanceof Neo4jError && /^Neo\.(ClientError|DatabaseError\.Statement)/.test(error.code)))
        throw error;
      if (rows.length === 1) throw fileError(this.path, `Neo4j refuses it. ${error.message}`, first.line);
      const half = Math.ceil(rows.length / 2);
      return [
        ...(await this.write(statement, rows.slice(0, half))),
        ...(await this.write(statement, rows.slice(half))),
      ];
    }
  }
}

export const describeSize = ({ nodes, relationships }: GraphSize): string =>
  `${nodes.toLocaleString('en')} nodes, ${relationships.toLocaleString('en')} relationships`;

/** Adds the graph in a file to the Neo4j at `uri`, which has no password. A failure leaves what was loaded so far. */
export async function loadGraphFile(uri: string, path: string, options: LoadOptions = {}): Promise<GraphSize> {
  const driver = neo4j.driver(uri, undefined, { telemetryDisabled: true });
  return new Load(driver, path).run(options).finally(() => driver.close());
}

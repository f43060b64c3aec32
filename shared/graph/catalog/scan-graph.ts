import { QueryTimeout } from '../graph-errors.ts';
import type { Select } from '../select.ts';
import type { CatalogData } from './catalog-data.ts';
import {
  idsBetween,
  LAST_NODE,
  LAST_RELATIONSHIP,
  NODES_BY_ID,
  readIndexes,
  readOutline,
  RELATIONSHIPS_BY_ID,
} from './catalog-queries.ts';
import { Tally, type Counted, type SeenNodes, type SeenRelationships } from './tally.ts';

/** Pieces are sized to take about this long, so that no transaction holds much memory or meets a timeout. */
const PIECE_MS = 1000;
const PIECE = { first: 10_000, least: 100, most: 50_000 };

/** Labels that are used as tags combine without end. Past these, the rest of the graph is not read. */
const MOST = { shapes: 20_000, joins: 200_000 };

type Cursor = { next: number; last: number };

/** Where a scan stands, as plain JSON. */
export interface ScanProgress {
  fingerprint: string;
  nodes: Cursor;
  relationships: Cursor;
  counted: Counted;
}

/** Reads every node and relationship once, a piece at a time. */
export class GraphScan {
  readonly #select: Select;
  readonly #at: Omit<ScanProgress, 'counted'>;
  readonly #tally: Tally;
  #pieceSize = PIECE.first;

  constructor(select: Select, { counted, ...at }: ScanProgress) {
    this.#select = select;
    this.#at = at;
    this.#tally = new Tally(counted);
  }

  static async begin(select: Select, fingerprint: string): Promise<GraphScan> {
    const cursor = async (query: string) => ({ next: 0, last: (await select<{ last: number }>(query))[0]!.last });
    const [nodes, relationships] = await Promise.all([cursor(LAST_NODE), cursor(LAST_RELATIONSHIP)]);
    return new GraphScan(select, { fingerprint, nodes, relationships, counted: new Tally().counted });
  }

  get progress(): ScanProgress {
    return { ...this.#at, counted: this.#tally.counted };
  }

  get isDone(): boolean {
    const { shapes, joins } = this.#tally.size;
    return !this.#cursor || shapes > MOST.shapes || joins > MOST.joins;
  }

  get #cursor(): Cursor | undefined {
    return [this.#at.nodes, this.#at.relationships].find(({ next, last }) => next <= last);
  }

  async readPiece(): Promise<void> {
    const cursor = this.#cursor!;
    const to = Math.min(cursor.last, cursor.next + this.#pieceSize - 1);
    const ids = idsBetween(cursor.next, to);
    const started = Date.now();
    try {
      if (cursor === this.#at.nodes) {
        for (const seen of await this.#select<SeenNodes>(NODES_BY_ID, ids)) this.#tally.addNodes(seen);
      } else {
        const all = await this.#select<SeenRelationships>(RELATIONSHIPS_BY_ID, ids);
        for (const seen of all) this.#tally.addRelationships(seen);
      }
    } catch (error) {
      if (!isTooMuch(error) || this.#pieceSize <= PIECE.least) throw error;
      this.#pieceSize = Math.max(PIECE.least, Math.floor(this.#pieceSize / 8));
      return;
    }
    cursor.next = to + 1;
    const fitting = Math.floor(this.#pieceSize * Math.min(2, PIECE_MS / (Date.now() - started + 1)));
    this.#pieceSize = Math.max(PIECE.least, Math.min(PIECE.most, fitting));
  }

  async finish(): Promise<CatalogData> {
    const indexes = await readIndexes(this.#select);
    return { complete: !this.#cursor, fingerprint: this.#at.fingerprint, ...this.#tally.counted, indexes };
  }
}

const isTooMuch = (error: unknown) =>
  error instanceof QueryTimeout || (error instanceof Error && /MemoryPoolOutOfMemory|MemoryLimit/.test(error.message));

/** The whole scan at once. */
export async function scanGraph(select: Select): Promise<CatalogData> {
  const scan = await GraphScan.begin(select, (await readOutline(select)).fingerprint);
  while (!scan.isDone) await scan.readPiece();
  return scan.finish();
}

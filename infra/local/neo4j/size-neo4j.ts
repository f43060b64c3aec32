import { totalmem } from 'node:os';

const MB = 1024 * 1024;
const LARGEST_SMALL_GRAPH = 32 * MB;

export interface Neo4jSize {
  jvmOptions: string[];
  config: Record<string, string>;
}

const memory = (pageCacheMb: number, transactionMb: number) => ({
  'server.memory.pagecache.size': `${pageCacheMb}m`,
  'db.memory.transaction.max': `${transactionMb}m`,
});

/** The memory for a graph that takes `graphBytes` as JSON lines. Neo4j's store takes up to about twice that. */
export function sizeNeo4j(graphBytes = 0, machineBytes = totalmem()): Neo4jSize {
  // The quick compiler starts fastest, and a small graph needs no more.
  if (graphBytes <= LARGEST_SMALL_GRAPH) {
    return { jvmOptions: ['-Xmx768m', '-XX:TieredStopAtLevel=1'], config: memory(64, 256) };
  }
  const share = Math.floor(machineBytes / 4 / MB);
  const heap = Math.max(768, Math.min(2048, share));
  const pageCache = Math.min(Math.ceil((2 * graphBytes) / MB), share);
  return { jvmOptions: [`-Xmx${heap}m`], config: memory(pageCache, Math.floor(heap / 3)) };
}

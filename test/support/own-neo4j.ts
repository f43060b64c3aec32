import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { runNeo4j } from '../../infra/local/neo4j/run-neo4j.ts';
import { directQuery, freePort } from './neo4j.ts';

/** An empty Neo4j for one test file, whose tests fill it as they go. */
export async function ownNeo4j(config = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), 'sextant-own-graph-'));
  const server = await runNeo4j({ dataDir, port: await freePort() }, config);
  afterAll(async () => {
    await server.stop();
    await rm(dataDir, { recursive: true });
  });
  const write = directQuery(server.uri, { routing: 'WRITE' });
  async function refill(query?, params?) {
    await write('MATCH (n) DETACH DELETE n');
    if (query) await write(query, params);
  }
  return { uri: server.uri, write, refill };
}

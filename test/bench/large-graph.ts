import { setTimeout as sleep } from 'node:timers/promises';
import neo4j from 'neo4j-driver';
import { runNeo4j } from '../../infra/local/neo4j/run-neo4j.ts';
import { connectAs } from '../mcp/clients.ts';
import { freePort } from '../support/neo4j.ts';
import { removeFolder, startStackProcess, temporaryFolder } from '../support/stack.ts';
import { signIn } from '../support/user.ts';
import { timed, type Result } from './measure.ts';

const NODES = 1_000_000;
const CHATS = 5;
const GRAPH_BYTES = 400 * 2 ** 20;

const words = (text) => text.split(' ');
const PLACES = words(
  'Harbor Depot Mill Orchard Quarry Foundry Kiln Bakery Dairy Vineyard Tannery Brewery Smithy Apiary Hatchery Sawpit Cannery Pottery Granary Wharf',
);
const THINGS = words(
  'Crane Ledger Valve Pallet Sensor Permit Boiler Cart Gate Pump Scale Tank Lamp Hoist Filter Meter Chute Bin Belt Drain',
);
export const LABELS = PLACES.flatMap((place) => THINGS.map((thing) => place + thing));

// Labels lie in runs, as a loader leaves them, and the first is some 50,000 nodes while the last is a few hundred.
const CREATE_NODES = `UNWIND range(0, ${NODES - 1}) AS i CALL (i) {
  CREATE (n:$($labels[toInteger(size($labels) * (toFloat(i) / ${NODES}) ^ 2)]) {
    id: 'item-' + i, name: 'Item ' + i, state: ['idle', 'busy', 'broken'][i % 3], rank: i % 1000, sealed: i % 2 = 0,
    recalled: CASE WHEN i % 100000 = 54321 THEN true END })
} IN TRANSACTIONS OF 20000 ROWS`;

const CREATE_RELATIONSHIPS = `MATCH (a) CALL (a) {
  UNWIND [1, 2] AS k MATCH (b) WHERE id(b) = (id(a) + k * 7919) % ${NODES}
  CREATE (a)-[:$(['FEEDS', 'GUARDS', 'POWERS', 'WEIGHS'][k + 2 * (id(a) / 1000 % 2) - 1]) {since: 2000 + id(a) % 20}]->(b)
} IN TRANSACTIONS OF 10000 ROWS`;

async function run(uri, query, params = {}) {
  const driver = neo4j.driver(uri, undefined, { telemetryDisabled: true });
  await Promise.resolve(driver.session().run(query, params)).finally(() => driver.close());
}

export async function fillLargeGraph(uri) {
  await run(uri, CREATE_NODES, { labels: LABELS });
  await run(uri, CREATE_RELATIONSHIPS);
}

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

export async function measureLargeGraph(model, uri): Promise<Result[]> {
  const stack = await startStackProcess({ ...model.settings, NEO4J_URI: uri });
  try {
    const users = await Promise.all(Array.from({ length: CHATS }, () => signIn(stack)));
    const asked = Array.from({ length: CHATS }, (_, at) => LABELS.at(-1 - 77 * at)!);
    const start = Date.now();
    const prompts = new Map();
    model.script = ({ messages }) => {
      const text = messages.at(-1).content;
      const label = asked.find((one) => text.startsWith(`Which ${one} `));
      // After the question, the label must come with its properties and a pattern.
      const schema = text.slice(text.indexOf('\n'));
      if (new RegExp(`:(\\w+\\|)*${label}\\b`).test(schema) && schema.includes('sealed'))
        prompts.set(label, Date.now() - start);
      return 'Done.';
    };
    await Promise.all(users.map((user, at) => user.ask(`Which ${asked[at]} items are broken?`)));
    for (const { client } of users) client.close();

    const client = await connectAs(stack, users[0]);
    const builds = () => stack.output.match(/"The catalog was stored".*"isSketch":false/g)?.length ?? 0;
    while (builds() === 0 && Date.now() - start < 600_000) await sleep(200);
    const finished = Date.now() - start;
    const { structuredContent } = await client.callTool({ name: 'graph__schema', arguments: { labels: [LABELS[1]] } });
    const hasRare = Object.hasOwn(structuredContent.labels[LABELS[1]].properties, 'recalled');
    const procedure = await timed(() =>
      run(uri, 'CALL db.schema.nodeTypeProperties()').then(() => run(uri, 'CALL db.schema.relTypeProperties()')),
    );
    const slowest = Math.max(...prompts.values());
    return [
      {
        name: `1M nodes: ${CHATS} cold chats at once have a usable schema (slowest)`,
        baseline: `the whole scan: ${seconds(finished)}`,
        measured: `${prompts.size} of ${CHATS}, in ${seconds(slowest)}`,
        target: '≤ 5 s',
        met: prompts.size === CHATS && slowest <= 5000,
      },
      {
        name: '1M nodes: a property of one node in 100,000 is in the catalog',
        baseline: `\`db.schema\`, with no values or patterns: ${seconds(procedure)}`,
        measured: `${hasRare ? 'found' : 'missing'}, after ${builds()} scan of ${seconds(finished)}`,
        target: 'found, 1 scan',
        met: hasRare && builds() === 1,
      },
    ];
  } finally {
    await stack.stop();
  }
}

/** Neo4j is started anew once it is filled, so its caches and its compiler are as cold as the stack. */
export async function largeGraph({ model }): Promise<Result[]> {
  const options = { dataDir: await temporaryFolder(), port: await freePort(), graphBytes: GRAPH_BYTES };
  let server = await runNeo4j(options);
  try {
    await fillLargeGraph(server.uri);
    await server.stop();
    server = await runNeo4j(options);
    return await measureLargeGraph(model, server.uri);
  } finally {
    await server.stop();
    await removeFolder(options.dataDir);
  }
}

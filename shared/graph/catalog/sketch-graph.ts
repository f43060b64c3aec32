import type { CatalogData, Shape, TypeFacts } from './catalog-data.ts';
import type { Select } from '../select.ts';
import { idParameters, NODES_BY_ID, readIndexes, RELATIONSHIPS_BY_ID, type Outline } from './catalog-queries.ts';
import { Tally, type SeenNodes, type SeenRelationships } from './tally.ts';

const SAMPLE = 4000;
/** A graph too large to count in this time gets its rare labels by name only. */
export const CENSUS_MS = 2000;

/** Every set of labels, with two of its nodes and a few of their relationships. It reads no property. */
const CENSUS = `MATCH (n) WITH labels(n) AS labels, count(*) AS count, min(id(n)) AS first, max(id(n)) AS last
  ORDER BY count DESC LIMIT ${SAMPLE}
  MATCH (n) WHERE id(n) = last
  RETURN labels, count, [first, last] AS nodes,
    COLLECT { MATCH (n)-[r]-() RETURN id(r) LIMIT 10 } AS relationships`;

interface Counted {
  labels: string[];
  count: number;
  nodes: number[];
  relationships: number[];
}

function scale(owner: Shape | TypeFacts, count: number): void {
  owner.properties = owner.properties.map((property) => ({
    ...property,
    count: Math.max(1, Math.round((property.count * count) / owner.count)),
    cut: true,
  }));
  owner.count = count;
}

/** A quick impression of a large graph, from a sample that is spread over it. `briefly` gives up after `CENSUS_MS`. */
export async function sketchGraph(select: Select, briefly: Select, outline: Outline): Promise<CatalogData> {
  const tally = new Tally();
  const step = (total: number) => Math.max(1, Math.floor(total / SAMPLE)) | 1;
  const spread = (total: number) => idParameters(0, total - 1, step(total));
  const read = (nodes: ReturnType<typeof spread>, relationships: typeof nodes) =>
    Promise.all([
      select<SeenNodes>(NODES_BY_ID, nodes).then((all) => all.forEach((seen) => tally.addNodes(seen))),
      select<SeenRelationships>(RELATIONSHIPS_BY_ID, relationships).then((all) =>
        all.forEach((seen) => tally.addRelationships(seen)),
      ),
    ]);

  const [census, indexes] = await Promise.all([
    briefly<Counted>(CENSUS).catch((): Counted[] => []),
    readIndexes(select),
    read(spread(outline.nodes), spread(outline.relationships)),
  ]);
  const sampled = new Map([...tally.counted.shapes, ...tally.counted.types].map((owner) => [owner, owner.count]));
  const examples = (ids: number[]) => idParameters(0, -1, 1, [...new Set(ids)]);
  await read(
    examples(census.flatMap(({ nodes }) => nodes)),
    examples(census.flatMap(({ relationships }) => relationships)),
  );

  const counts = new Map(census.map(({ labels, count }) => [tally.shape(labels), count]));
  const seen = new Set(tally.counted.shapes.flatMap(({ labels }) => labels));
  for (const label of outline.labels) if (!seen.has(label)) tally.shape([label]);
  for (const type of outline.types) tally.type(type);
  const estimate = (owner: Shape | TypeFacts, total: number) =>
    Math.max(1, owner.count, (sampled.get(owner) ?? 0) * step(total));
  for (const shape of tally.counted.shapes) scale(shape, counts.get(shape) ?? estimate(shape, outline.nodes));
  for (const type of tally.counted.types) scale(type, estimate(type, outline.relationships));
  return { complete: false, fingerprint: outline.fingerprint, ...tally.counted, indexes };
}

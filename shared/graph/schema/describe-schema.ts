import { jsonBytes, shrinkToFit } from '../shrink-to-fit.ts';
import type { Json } from '../to-json.ts';
import type { PropertyFacts } from '../catalog/catalog-data.ts';
import type { Catalog } from '../catalog/catalog.ts';

type Kind = { name: string; count: number; properties: Record<string, string> };
type Join = { from: string; type: string; to: string };
type GraphSchema = ReturnType<typeof flatten>;

function flatten(catalog: Catalog) {
  const kind = (name: string, count: number, properties: Iterable<PropertyFacts>): Kind => ({
    name,
    count,
    properties: Object.fromEntries(Array.from(properties, (one) => [one.name, one.types.join(' | ')])),
  });
  const orBlank = (labels: string[]) => (labels.length > 0 ? labels : ['']);
  const joins = catalog.joins.flatMap(({ from: start, type, to: end }) =>
    orBlank(start.labels).flatMap((from) => orBlank(end.labels).map((to): Join => ({ from, type, to }))),
  );
  return {
    labels: Array.from(catalog.labels.values(), ({ name, count }) =>
      kind(name, count, catalog.propertiesOf(name).values()),
    ),
    types: Array.from(catalog.types.values(), ({ name, count, properties }) => kind(name, count, properties)),
    joins: [...new Map(joins.map((join) => [JSON.stringify(join), join])).values()],
    sampled: !catalog.complete,
    searchIndexes: catalog.indexes.filter(({ type }) => type === 'FULLTEXT' || type === 'VECTOR'),
  };
}

/** About 10,000 tokens. A larger schema is given as an overview, and in detail label by label. */
const COMFORTABLE_BYTES = 40_000;

const SAMPLED = 'Counts are exact. Properties and patterns come from a sample, so rare ones may be missing.';
const ASK = 'Call graph__schema again with `labels` for the details of the few that you need.';
const TOO_LARGE = { truncated: true, notes: [ASK] };

const asCypher = (name: string) =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
const node = (labels: string[]) => (labels[0] ? `(:${labels.map(asCypher).join('|')})` : '()');

/** Labels that one label reaches by one type share a pattern: `(:A)-[:T]->(:B|C)`. */
function patterns(joins: Join[]): string[] {
  const groups = Map.groupBy(joins, ({ from, type, to }) => JSON.stringify([from, type, to === '']));
  return [...groups.values()]
    .map(
      (group) => `${node([group[0]!.from])}-[:${asCypher(group[0]!.type)}]->${node(group.map(({ to }) => to).sort())}`,
    )
    .sort();
}

const counts = (kinds: Kind[]) => Object.fromEntries(kinds.map(({ name, count }) => [name, count]));

const details = (kinds: Kind[]) =>
  Object.fromEntries(
    kinds.map(({ name, count, properties }) => [
      name,
      { count, ...(Object.keys(properties).length > 0 && { properties }) },
    ]),
  );

function narrow(schema: GraphSchema, wanted: string[]): GraphSchema & { unknown: string[] } {
  const among = (names: string[]) => {
    const lowered = new Set(names.map((name) => name.toLowerCase()));
    return (name: string) => lowered.has(name.toLowerCase());
  };
  const isWanted = among(wanted);
  const joins = schema.joins.filter(({ from, type, to }) => [from, type, to].some(isWanted));
  const labels = schema.labels.filter(({ name }) => isWanted(name));
  const types = schema.types.filter(({ name }) => joins.some(({ type }) => type === name));
  const isFound = among([...labels, ...types].map(({ name }) => name));
  const unknown = wanted.filter((name) => !isFound(name));
  return { ...schema, labels, types, joins, unknown };
}

/** The most detailed view of the schema, or of the wanted labels, that is small enough. */
export function describeSchema(catalog: Catalog, wanted: string[], maxBytes: number): Json {
  const whole = flatten(catalog);
  const { labels, types, joins, sampled, unknown } =
    wanted.length > 0 ? narrow(whole, wanted) : { ...whole, unknown: [] };
  const notes = [
    ...(sampled ? [SAMPLED] : []),
    ...(unknown.length > 0 ? [`No such labels: ${unknown.join(', ')}.`] : []),
  ];
  const indexes = whole.searchIndexes.length > 0 && {
    searchIndexes: whole.searchIndexes.map((index) => ({ ...index })),
  };
  const overview = (missing: string) => ({
    truncated: true,
    notes: [`The schema is large, so ${missing} are left out. ${ASK}`, ...notes],
    labels: counts(labels),
    relationshipTypes: counts(types),
    ...indexes,
  });

  const full = {
    labels: details(labels),
    relationshipTypes: details(types),
    patterns: patterns(joins),
    ...indexes,
    ...(notes.length > 0 && { notes }),
  };
  // An overview of the wanted labels would only tell the model to ask for them again.
  if (wanted.length > 0) {
    return jsonBytes(full) <= maxBytes ? full : (shrinkToFit({ truncated: true, ...full }, maxBytes) ?? TOO_LARGE);
  }
  const limit = Math.min(maxBytes, COMFORTABLE_BYTES);
  const fitting = [full, { ...overview('properties'), patterns: full.patterns }].find(
    (view) => jsonBytes(view) <= limit,
  );
  return fitting ?? shrinkToFit(overview('properties and patterns'), maxBytes) ?? TOO_LARGE;
}

import { z } from 'zod';
import { messageOf } from '../../start-error.ts';

/** Each is the name of the Cypher function that reads such a value from text. */
export const TEMPORAL_TYPES = ['date', 'datetime', 'localdatetime', 'time', 'localtime', 'duration'];

/** A property that Neo4j itself reads from text, so the file may use every spelling that Cypher knows. */
interface TemporalProperty {
  key: string;
  isList: boolean;
  values: { type: string; text: string }[];
}

interface Properties {
  plain: Record<string, unknown>;
  temporal: TemporalProperty[];
}

export type FileNode = Properties & { id: string; labels: string[] };
export type FileRelationship = Properties & { type: string; start: string; end: string };

const id = z.union([z.string(), z.number(), z.bigint()], 'expected a number or a string').transform(String);
const name = z.string('expected a name').min(1, 'expected a name');
const properties = z.record(z.string(), z.unknown(), 'expected an object').nullish();
const nodeSchema = z.strictObject({ id, labels: z.array(name, 'expected a list of names').nullish(), properties });
const relationshipSchema = z.strictObject({ id: id.optional(), type: name, start: id, end: id, properties });

const SHAPES = 'A line is a node {id, labels, properties} or a relationship {type, start, end, properties}.';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown =>
  /^-?\d{16,}$/.test(context?.source ?? '') ? BigInt(context?.source ?? '') : value;

function parseJson(text: string): unknown {
  try {
    // A reviver is several times slower, and a double holds every integer of 15 digits.
    return /\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
  } catch (cause) {
    throw new Error(`expected one JSON object a line. ${messageOf(cause)}`, { cause });
  }
}

function check<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const issues = error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new Error(`${issues.join('; ')}. ${SHAPES}`);
}

function plainValue(key: string, value: unknown): unknown {
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) !== value) {
    throw new Error(`${key}: ${value} does not fit in a 64-bit integer. Write it as a string.`);
  }
  if (value === null) throw new Error(`${key}: Neo4j cannot store a list that holds null.`);
  // The driver sends every number as a float.
  return typeof value === 'number' && Number.isSafeInteger(value) ? BigInt(value) : value;
}

function temporalValue(key: string, value: unknown): TemporalProperty['values'][number] {
  const [[type, text] = ['', undefined], ...others] = isObject(value) ? Object.entries(value) : [];
  if (TEMPORAL_TYPES.includes(type) && typeof text === 'string' && others.length === 0) return { type, text };
  throw new Error(
    `${key}: Neo4j cannot store a map, a list of lists or a list of mixed types. An object stands for a temporal value, as in {"date": "2024-05-31"}, and its key is one of ${TEMPORAL_TYPES.join(', ')}.`,
  );
}

function sortProperties(given: Record<string, unknown>): Properties {
  const sorted: Properties = { plain: {}, temporal: [] };
  for (const [key, value] of Object.entries(given)) {
    if (value === null) continue;
    const isList = Array.isArray(value);
    const items: unknown[] = isList ? value : [value];
    if (items.some(isObject)) sorted.temporal.push({ key, isList, values: items.map((x) => temporalValue(key, x)) });
    else sorted.plain[key] = isList ? items.map((item) => plainValue(key, item)) : plainValue(key, value);
  }
  return sorted;
}

/** Reads one line of a graph file, or throws what is wrong with it. */
export function parseRecord(text: string): FileNode | FileRelationship {
  const json = parseJson(text);
  if (isObject(json) && ('start' in json || 'end' in json)) {
    const { type, start, end, ...relationship } = check(relationshipSchema, json);
    return { type, start, end, ...sortProperties(relationship.properties ?? {}) };
  }
  const node = check(nodeSchema, json);
  return { id: node.id, labels: node.labels ?? [], ...sortProperties(node.properties ?? {}) };
}

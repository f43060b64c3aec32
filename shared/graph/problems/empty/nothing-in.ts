import type { Json } from '../../to-json.ts';
import { elementsOf, type Clause, type Expression, type Query } from '../../syntax/syntax.ts';

export interface Found {
  columns: string[];
  rows: Record<string, Json>[];
  truncated?: true;
}

const isNone = (value: Json | undefined) => value === 0 || (Array.isArray(value) && value.length === 0);

/** The clauses whose rows `value` counts or collects, if that is what it does. It follows `before`. */
function counted(value: Expression, before: Clause[]): Clause[] | undefined {
  if (value.is === 'subquery' && value.gives !== 'exists') {
    const [branch, ...others] = value.query;
    const own = branch?.at(-1)?.is === 'project' ? branch.slice(0, -1) : branch;
    return own && others.length === 0 ? [...before, ...own] : undefined;
  }
  if (value.is === 'variable') {
    const at = before.findLastIndex(
      (clause) => clause.is === 'project' && clause.items.some(([name]) => name === value.name),
    );
    const source = before[at];
    const item = source?.is === 'project' ? source.items.find(([name]) => name === value.name) : undefined;
    return item && counted(item[1], before.slice(0, at));
  }
  if (value.is === 'call' && value.name === 'size' && value.parts[0]) return counted(value.parts[0], before);
  if (value.is !== 'call' || !['count', 'collect'].includes(value.name)) return undefined;
  // An optional match loses no rows, but what it did not find is not counted.
  const variables = new Set(value.source.variables());
  const binds = (clause: Clause) =>
    clause.is === 'match'
      ? clause.paths
          .flatMap(elementsOf)
          .flatMap(({ variable }) => (variable && variables.has(variable) ? variable : []))
      : [];
  const firsts = new Set([...variables].map((name) => before.find((clause) => binds(clause).includes(name))));
  return before.map((clause) =>
    clause.is === 'match' && firsts.has(clause) ? { ...clause, optional: false } : clause,
  );
}

/** The runs of clauses that may have come to nothing: all of a query with no rows, or what a zero counts. */
export function whatFoundNothing(query: Query, found?: Found): Clause[][] {
  if (found?.truncated) return [];
  if (!found || found.rows.length === 0) return query.map((branch) => branch.slice(0, -1));
  const zeros = new Set(found.columns.filter((column) => found.rows.every((row) => isNone(row[column]))));
  return query.flatMap((branch) => {
    const last = branch.at(-1);
    const items = last?.is === 'project' ? last.items.filter(([name]) => zeros.has(name)) : [];
    return items.map(([, value]) => counted(value, branch.slice(0, -1))).filter((clauses) => clauses !== undefined);
  });
}

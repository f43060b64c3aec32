import { asName } from '../../cypher-text.ts';
import {
  conjunctsOf,
  elementsOf,
  namesIn,
  partsOf,
  type Clause,
  type Expression,
  type MatchClause,
  type NodePattern,
  type Path,
  type Query,
  type RelationshipPattern,
} from '../../syntax/syntax.ts';

/** A query up to one of its hops or filters. Every piece of it is text that has passed the guard. */
export interface Stage {
  /** Clauses, to which a RETURN can be added. A query has many stages and few are run, so it is written on demand. */
  query: () => string;
  /** What this stage adds. */
  is: 'start' | 'hop' | 'filter' | 'clause';
  text: string;
  name: string;
  /** The variable, bound before this stage, that it tests, and what its patterns call it. */
  tests?: { variable: string; labelText: string; key?: string };
  /** It aggregates, so it has a row even when the stage before has none. */
  revives?: boolean;
  /** A subquery that depends on nothing before it. */
  inner?: Query;
}

const AGGREGATES = new Set('count collect sum avg min max stdev stdevp percentilecont percentiledisc'.split(' '));

function* within(expression: Expression): Generator<Expression> {
  yield expression;
  for (const part of partsOf(expression)) yield* within(part);
}

const aggregates = (expression: Expression) =>
  within(expression).some((part) => part.is === 'call' && AGGREGATES.has(part.name));

function nameIn(paths: Path[]): string | undefined {
  const elements = paths.flatMap(elementsOf).toSorted((a, b) => b.is.length - a.is.length);
  return elements.flatMap(({ labels }) => namesIn(labels))[0];
}

const nameInQuery = (query: Query) =>
  nameIn(query.flat().flatMap((clause) => (clause.is === 'match' ? clause.paths : [])));

class Stager {
  readonly stages: Stage[] = [];
  /** The clauses that are finished. */
  readonly #clauses: string[] = [];
  /** The variables of nodes and relationships that are in scope, with their labels. */
  #bound = new Map<string, string>();
  #unnamed = 0;

  add(clause: Clause): void {
    if (clause.is === 'match' && !clause.optional) return this.#match(clause);
    if (clause.is === 'match') {
      for (const element of clause.paths.flatMap(elementsOf)) this.#bind(element);
      return void this.#clauses.push(clause.source.text());
    }
    if (clause.is !== 'project') {
      const text = clause.source.text();
      const inner = clause.is === 'subquery' && this.#clauses.length === 0 ? clause.query : undefined;
      const name =
        clause.is === 'subquery' ? nameInQuery(clause.query) : clause.is === 'procedure' ? clause.name : undefined;
      this.#stage(text, {
        is: 'clause',
        text,
        name: name ?? (clause.is === 'unwind' ? clause.variable : 'CALL'),
        inner,
      });
      return void this.#clauses.push(text);
    }

    const text = clause.head();
    const revives = !clause.keepsAll && clause.items.every(([, value]) => aggregates(value));
    const before = this.#bound;
    this.#stage(text, { is: 'clause', text, name: 'WITH', revives });
    const conditions: string[] = [];
    const renamed = clause.items.flatMap(([name, value]) =>
      value.is === 'variable' && before.has(value.name) ? [[name, before.get(value.name)!] as const] : [],
    );
    this.#bound = new Map([...(clause.keepsAll ? before : []), ...renamed]);
    for (const condition of conjunctsOf(clause.where)) this.#filter(text, conditions, this.#condition(condition));
    this.#clauses.push(withWhere(text, conditions));
  }

  /** A filter stands as early as its variables allow, so that a value that matches nothing is blamed, not the hop. */
  #match({ paths, where }: MatchClause): void {
    const elements = paths.flatMap(elementsOf);
    const unbound = new Set([...elements, ...paths].flatMap(({ variable }) => variable ?? []));
    for (const variable of this.#bound.keys()) unbound.delete(variable);
    let waiting = conjunctsOf(where).map((expression) => ({ expression, own: undefined as Filter | undefined }));
    const [written, conditions]: [string[], string[]] = [[], []];
    const pattern = () => `MATCH ${written.join(', ')}`;
    const release = () => {
      const { ready = [], later = [] } = Object.groupBy(waiting, ({ expression }) =>
        expression.source.variables().some((name) => unbound.has(name)) ? 'later' : 'ready',
      );
      waiting = later;
      for (const { expression, own } of ready) this.#filter(pattern(), conditions, own ?? this.#condition(expression));
    };
    const arrive = (element: NodePattern | RelationshipPattern, variable: string) => {
      unbound.delete(variable);
      this.#bind({ ...element, variable });
      const own = element.properties.map(([key, expression]) => {
        const text = `${asName(variable)}.${asName(key)} = (${expression.source.text()})`;
        const shown = `{${asName(key)}: ${expression.source.text()}}`;
        return { expression, own: { text, shown, name: key, variable, key } };
      });
      waiting = [
        ...own,
        ...conjunctsOf(element.where).map((expression) => ({ expression, own: undefined })),
        ...waiting,
      ];
    };

    for (const path of paths) {
      if (path.selective || path.parts.some(({ is }) => is === 'group')) {
        const text = path.source.text();
        written.push(text);
        this.#stage(withWhere(pattern(), conditions), { is: 'hop', text, name: nameIn([path]) ?? 'MATCH' });
        for (const { variable } of elementsOf(path)) unbound.delete(variable ?? '');
      } else {
        let previous = '';
        written.push('');
        for (const [at, node] of path.parts.entries()) {
          if (node.is !== 'node') continue;
          const variable = node.variable ?? this.#invent();
          const relationship = path.parts[at - 1] as RelationshipPattern | undefined;
          const shown = `(${node.variable ? asName(node.variable) : ''}${node.labelText})`;
          const own = `(${asName(variable)}${node.labelText})`;
          const arrow = relationship?.source.text() ?? '';
          const isNew = !this.#bound.has(variable) || node.labels !== undefined;
          written[written.length - 1] += arrow + own;
          const name = namesIn(relationship?.labels)[0] ?? namesIn(node.labels)[0] ?? node.variable ?? 'MATCH';
          const stage = relationship
            ? { is: 'hop' as const, text: arrow + shown, name, tests: this.#tested(previous) }
            : { is: 'start' as const, text: shown, name };
          if (relationship || isNew) this.#stage(withWhere(pattern(), conditions), stage);
          if (relationship?.variable) unbound.delete(relationship.variable);
          if (relationship) this.#bind(relationship);
          arrive(node, variable);
          release();
          previous = variable;
        }
        if (path.variable) written.push(`${asName(path.variable)} = ${written.pop()}`);
      }
      unbound.delete(path.variable ?? '');
      release();
    }
    this.#clauses.push(withWhere(pattern(), conditions));
  }

  #bind({ variable, labelText, ...element }: NodePattern | RelationshipPattern): void {
    const isList = element.is === 'relationship' && element.length;
    if (variable !== undefined && !isList) this.#bound.set(variable, labelText || (this.#bound.get(variable) ?? ''));
  }

  #invent(): string {
    return `sextant_node_${++this.#unnamed}`;
  }

  #tested(variable: string | undefined, key?: string): Stage['tests'] {
    const labelText = this.#bound.get(variable ?? '');
    return variable === undefined || labelText === undefined ? undefined : { variable, labelText, key };
  }

  #condition(expression: Expression): Filter {
    const text = expression.source.text();
    const parts = [...within(expression)];
    const [read] = parts.flatMap((part) =>
      part.is === 'property' && part.of.is === 'variable' && this.#bound.has(part.of.name)
        ? { variable: part.of.name, key: part.key }
        : [],
    );
    const variables = expression.source.variables();
    const [named] = parts.flatMap((part) =>
      part.is === 'subquery'
        ? (nameInQuery(part.query) ?? [])
        : part.is === 'labelTest'
          ? namesIn(part.labels)
          : part.is === 'property'
            ? part.key
            : [],
    );
    const variable = read?.variable ?? variables.find((name) => this.#bound.has(name));
    return { text, shown: text, name: read?.key ?? named ?? variables[0] ?? 'WHERE', variable, key: read?.key };
  }

  #filter(clause: string, conditions: string[], { text, shown, name, variable, key }: Filter): void {
    conditions.push(text);
    this.#stage(withWhere(clause, conditions), { is: 'filter', text: shown, name, tests: this.#tested(variable, key) });
  }

  #stage(last: string, stage: Omit<Stage, 'query'>): void {
    const finished = this.#clauses.length;
    this.stages.push({ ...stage, query: () => [...this.#clauses.slice(0, finished), last].join('\n') });
  }
}

interface Filter {
  text: string;
  shown: string;
  name: string;
  variable?: string;
  key?: string;
}

const withWhere = (clause: string, conditions: string[]) =>
  conditions.length > 0 ? `${clause} WHERE ${conditions.map((text) => `(${text})`).join(' AND ')}` : clause;

/** `clauses` end before their RETURN. */
export function stagesOf(clauses: Clause[]): Stage[] {
  const stager = new Stager();
  for (const clause of clauses) stager.add(clause);
  return stager.stages;
}

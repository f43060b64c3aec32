import type { Shape } from '../catalog/catalog-data.ts';
import type { Join } from '../catalog/catalog.ts';
import { derived } from './derived.ts';
import type { Fact } from './fact-sheet.ts';
import type { Kind, Kinds } from './kinds.ts';
import { partPatternFact, patternFact } from './schema-facts.ts';

/** A pattern that named only some of a few labels would pass for all, and a query would miss the others. */
const FEW_ENDS = 6;

const joinsByEnd = derived((kinds: Kinds) =>
  derived((kind: Kind) =>
    Map.groupBy(kinds.joinsOf(kind), ({ from, to }) => (from.labels.includes(kind.name) ? to : from)),
  ),
);

/** Words joins as patterns. A node is called by a `detailed` kind if it is one, so that a group stands for its kinds. */
export class Patterns {
  readonly #kinds: Kinds;
  readonly #detailed: Set<Kind>;
  readonly #fewEnds: number;
  readonly #whole = new Map<Kind | undefined, Map<string, Fact | undefined>>();

  constructor(kinds: Kinds, detailed: Kind[], fewEnds = FEW_ENDS) {
    this.#kinds = kinds;
    this.#detailed = new Set(detailed);
    this.#fewEnds = fewEnds;
  }

  /** A kind's relationships with the others, in their order. */
  joinsWith(kind: Kind, others: Kind[]): Join[] {
    const places = new Map<Kind | undefined, number>(others.map((other, at) => [other, at]));
    const found: { join: Join; place: number }[] = [];
    for (const [shape, joins] of joinsByEnd(this.#kinds)(kind)) {
      const place = places.get(this.#kindOf(shape));
      if (place !== undefined) found.push(...joins.map((join) => ({ join, place })));
    }
    return found.sort((a, b) => a.place - b.place || b.join.count - a.join.count).map(({ join }) => join);
  }

  factOf({ from: start, type, to: end }: Join): Fact {
    const [from, to] = [this.#kindOf(start), this.#kindOf(end)];
    if (!to) return patternFact(from?.name, type, []);
    const byType = this.#whole.get(from) ?? new Map<string, Fact | undefined>();
    if (!byType.has(type)) this.#whole.set(from, byType.set(type, this.#allEnds(from, start, type)));
    return byType.get(type) ?? partPatternFact(from?.name, type, to.name);
  }

  #allEnds(from: Kind | undefined, start: Shape, type: string): Fact | undefined {
    const joins = (from?.shapes ?? [start]).flatMap((shape) => this.#kinds.catalog.joinsFrom(shape));
    const ends = joins.filter((join) => join.type === type).map(({ to }) => to);
    const named = (call: (shape: Shape) => Kind | undefined) => [
      ...new Set(ends.flatMap((end) => call(end)?.name ?? [])),
    ];
    const names = [named((end) => this.#kinds.ofShape(end)[0]), named((end) => this.#kindOf(end))].find(
      ({ length }) => length <= this.#fewEnds,
    );
    return names && patternFact(from?.name, type, names);
  }

  #kindOf(shape: Shape): Kind | undefined {
    const kinds = this.#kinds.ofShape(shape);
    return kinds.find((kind) => this.#detailed.has(kind)) ?? kinds[0];
  }
}

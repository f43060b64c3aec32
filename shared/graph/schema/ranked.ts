import type { Kind } from './kinds.ts';

export interface Ranked {
  kind: Kind;
  /** As a share of the best. */
  score: number;
}

const MAX_RANKED = 80;
const LEAST_SCORE = 0.02;

export const highest = (scores: Map<Kind, number>): number =>
  scores.values().reduce((most, score) => Math.max(most, score), 0);

export function ranked(scores: Map<Kind, number>): Ranked[] {
  const best = highest(scores);
  return Array.from(scores, ([kind, score]) => ({ kind, score: score / best }))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RANKED);
}

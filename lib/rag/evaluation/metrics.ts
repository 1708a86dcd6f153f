/** How relevant each judged document is to one query. Above 0 is relevant. */
export type Judgements = ReadonlyMap<string, number>

/** With linear gain, as trec_eval and BEIR compute it. */
export function ndcg(ranking: readonly string[], judgements: Judgements, k: number): number {
  const discounted = (gains: number[]): number =>
    gains.slice(0, k).reduce((sum, gain, rank) => sum + Math.max(gain, 0) / Math.log2(rank + 2), 0)
  const ideal = discounted([...judgements.values()].sort((a, b) => b - a))
  return ideal && discounted(ranking.map((id) => judgements.get(id) ?? 0)) / ideal
}

export function recall(ranking: readonly string[], judgements: Judgements, k: number): number {
  const relevant = [...judgements.keys()].filter(isRelevantIn(judgements))
  const found = ranking.slice(0, k).filter(isRelevantIn(judgements))
  return relevant.length && found.length / relevant.length
}

export function reciprocalRank(
  ranking: readonly string[],
  judgements: Judgements,
  k: number,
): number {
  const rank = ranking.slice(0, k).findIndex(isRelevantIn(judgements)) + 1
  return rank && 1 / rank
}

export function mean(values: readonly number[]): number {
  return values.length && values.reduce((sum, value) => sum + value, 0) / values.length
}

/** The smallest value that `share` of all the values do not exceed. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? 0
}

function isRelevantIn(judgements: Judgements): (id: string) => boolean {
  return (id) => (judgements.get(id) ?? 0) > 0
}

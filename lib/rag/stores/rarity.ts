/** BM25's inverse document frequency, for a term that `count` of `total` chunks have. */
export function rarity(count: number, total: number): number {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5))
}

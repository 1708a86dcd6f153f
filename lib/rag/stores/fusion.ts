/** How many candidates keywords and meaning each put forward for a hybrid query. */
export function candidateCount(limit: number): number {
  return Math.max(limit, 100)
}

/**
 * Qdrant's distribution-based score fusion, over two scores for the same candidates. Each score
 * counts by how far it stands out from the others of its kind, so the side that has a clear
 * winner decides. Fusing ranks would give a model that cannot read the language an equal say.
 */
export function fuse(first: readonly number[], second: readonly number[]): number[] {
  const others = standardise(second)
  return standardise(first).map((score, index) => score + others[index]!)
}

/** Maps three deviations below the mean to 0, and three above to 1. */
function standardise(scores: readonly number[]): number[] {
  if (scores.every((score) => score === scores[0])) return scores.map(() => 0.5)
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length
  const squares = scores.reduce((sum, score) => sum + (score - mean) ** 2, 0)
  const deviation = Math.sqrt(squares / (scores.length - 1))
  return scores.map((score) => 0.5 + (score - mean) / (6 * deviation))
}

/** A fused score as a number between 0 and 1, where 0.5 is an average candidate. */
export function toUnitScore(fused: number): number {
  return 1 / (1 + Math.exp(-3 * (fused - 1)))
}

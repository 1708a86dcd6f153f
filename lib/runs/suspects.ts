/**
 * How many suspects may run together with a run that has been recovered this often. One of the
 * runs that were going at a crash may be its cause. Each further crash keeps them further apart,
 * so the guilty one ends up alone, and is given up alone.
 */
const company = [Infinity, 16, 4]

function groupSize(recoveries: number): number {
  return company[recoveries] ?? 1
}

/** Picks those of the abandoned `runs` to recover now. `running` are the recoveries of suspects that run. */
export function nextToRecover<Run extends { recoveries: number }>(
  runs: readonly Run[],
  running: readonly number[],
): Run[] {
  const sizes = running.filter((recoveries) => recoveries > 0).map(groupSize)
  return runs
    .toSorted((a, b) => a.recoveries - b.recoveries)
    .filter(({ recoveries }) => {
      if (recoveries === 0) return true
      const size = groupSize(recoveries)
      return sizes.length < Math.min(size, ...sizes) && sizes.push(size) > 0
    })
}

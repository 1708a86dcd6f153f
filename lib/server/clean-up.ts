/** Runs the last one first. One that fails does not keep the rest from running, and is then thrown. */
export async function cleanUp(cleanups: (() => unknown)[]): Promise<void> {
  const failures: unknown[] = []
  for (const cleanup of cleanups.toReversed()) {
    try {
      await cleanup()
    } catch (error) {
      failures.push(error)
    }
  }
  if (failures.length > 0) throw failures[0]
}

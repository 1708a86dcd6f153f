/** One line of the report. */
export interface Figure {
  measure: string
  result: string
  target: string
  met: boolean
}

export function percentile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)] ?? NaN
}

export const median = (values: number[]): number => percentile(values, 0.5)

/** Three significant digits. */
export const show = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en')

export async function timed(action: () => unknown): Promise<number> {
  const started = performance.now()
  await action()
  return performance.now() - started
}

/** Takes the sides in turn, so that a change in the machine's speed hits all alike. Gives medians. */
export async function alternate<Name extends string>(
  rounds: number,
  sides: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(sides) as Name[]
  const samples = new Map(names.map((name) => [name, [] as number[]]))
  for (let round = 0; round < rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) {
      samples.get(name)?.push(await sides[name]())
    }
  }
  const medians = [...samples].map(([name, values]) => [name, median(values)])
  return Object.fromEntries(medians)
}

/** A figure that compares two times in milliseconds. */
export function ratio(
  measure: string,
  [ours, theirs]: [number, number],
  { of, atMost }: { of: string; atMost: number },
): Figure {
  return {
    measure,
    result: `${show(ours / theirs)} × (${show(ours)} ms; ${of}: ${show(theirs)} ms)`,
    target: `at most ${atMost} ×`,
    met: ours / theirs <= atMost,
  }
}

import { type EventOutline, isNamed, type Outline, type StepOutline, takersOf } from './outline.ts'

type Pair<T> = [then: T, now: T]

/** Where a paired step lists an event. */
interface Use {
  step: string
  places: number[]
  code: string
}

/** Sorts both sides into groups by key. An item with no key is left out. */
function groupBy<T>(
  [then, now]: Pair<readonly T[]>,
  keyOf: (item: T, side: 0 | 1) => string | undefined,
): Pair<T[]>[] {
  const groups = new Map<string, Pair<T[]>>()
  for (const side of [0, 1] as const) {
    for (const item of side === 0 ? then : now) {
      const key = keyOf(item, side)
      if (key === undefined) continue
      if (!groups.has(key)) groups.set(key, [[], []])
      groups.get(key)![side].push(item)
    }
  }
  return [...groups.values()]
}

function onlyPair<T>([then, now]: Pair<T[]>): Pair<T>[] {
  return then.length === 1 && now.length === 1 ? [[then[0]!, now[0]!]] : []
}

/**
 * Pairs the steps of a changed workflow with those that it had. A position proves nothing, and
 * evidence counts only if it fits one step on each side.
 */
export function matchSteps(then: Outline, now: Outline): Pair<StepOutline>[] {
  const pairs: Pair<StepOutline>[] = []
  for (const match of [matchNamed, matchUnedited, matchEdited, matchNewlyNamed]) {
    const paired = new Set(pairs.flat())
    const isLeft = (step: StepOutline): boolean => !paired.has(step)
    pairs.push(...match([then.steps.filter(isLeft), now.steps.filter(isLeft)]))
  }
  return pairs
}

function matchNamed(left: Pair<StepOutline[]>): Pair<StepOutline>[] {
  return groupBy(left, (step) => (hasName(step) ? step.name : undefined)).flatMap(onlyPair)
}

function matchUnedited(left: Pair<StepOutline[]>): Pair<StepOutline>[] {
  return groupBy(left, ({ looks }) => looks)
    .flatMap(onlyPair)
    .filter(([a, b]) => a.code === b.code)
}

/** Named events tell an unnamed step, unless its handler has moved to other events. */
function matchEdited(left: Pair<StepOutline[]>): Pair<StepOutline>[] {
  const isAmong = (others: StepOutline[], { code }: StepOutline): boolean =>
    others.some((other) => !hasName(other) && other.code === code)
  return groupBy(left, (step) => (hasName(step) ? undefined : namedEvents(step)))
    .flatMap(onlyPair)
    .filter(([a, b]) => a.code === b.code || !(isAmong(left[1], a) || isAmong(left[0], b)))
}

function matchNewlyNamed(left: Pair<StepOutline[]>): Pair<StepOutline>[] {
  return groupBy(left, (step) => namedEvents(step)?.concat(step.code))
    .flatMap(onlyPair)
    .filter(([a, b]) => !hasName(a) && hasName(b))
}

const hasName = ({ looks }: StepOutline): boolean => looks === undefined

/** What a step accepts, as a key, if all of it has names. */
function namedEvents({ accepts }: StepOutline): string | undefined {
  const entries = accepts.map((entry) => JSON.stringify(entry.toSorted()))
  return accepts.flat().every(isNamed) ? entries.sort().join() : undefined
}

/**
 * An unnamed event is known by the paired steps that accept it, or else by those that emit it.
 * `candidates` are the events of `now` that may stand for one.
 */
export function matchEvents(
  outlines: Pair<Outline>,
  candidates: EventOutline[],
  steps: Pair<StepOutline>[],
): Pair<EventOutline>[] {
  function usesOf({ id }: EventOutline, side: 0 | 1): Use[] | undefined {
    const isAccepted = takersOf(outlines[side], id).length > 0
    const listsOf = (step: StepOutline): string[][] => (isAccepted ? step.accepts : [step.emits])
    const uses = steps.flatMap((pair, number): Use[] => {
      const places = listsOf(pair[side]).map((list) => list.indexOf(id))
      const step = `${isAccepted ? 'to' : 'from'} ${number}`
      return places.some((place) => place >= 0) ? [{ step, places, code: pair[side].code }] : []
    })
    const isUsed = isAccepted || outlines[side].steps.some(({ emits }) => emits.includes(id))
    return isUsed && uses.length === 0 ? undefined : uses
  }

  /** Events that nothing else tells apart must be made, listed and handled just as before. */
  function inUnchangedOrder([then, now]: Pair<EventOutline[]>): Pair<EventOutline>[] {
    const describe = (events: EventOutline[], side: 0 | 1): string =>
      JSON.stringify(events.map((event) => usesOf(event, side)))
    return describe(then, 0) === describe(now, 1) ? then.map((event, n) => [event, now[n]!]) : []
  }

  const byUse = groupBy([outlines[0].events, candidates], (event, side) =>
    usesOf(event, side)
      ?.map(({ step }) => step)
      .join(),
  )
  return byUse.flatMap((group) => {
    const only = onlyPair(group)
    if (only.length > 0) return only.filter(([a, b]) => a.kind === '' || a.kind === b.kind)
    return groupBy(group, ({ kind, label }) => `${kind} ${label}`).flatMap((alike) =>
      alike[0].length > 1 ? inUnchangedOrder(alike) : onlyPair(alike),
    )
  })
}

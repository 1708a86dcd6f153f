import { distance } from 'fastest-levenshtein'
import { logger } from './log.ts'

/** A factory runs for every request, and would repeat its warnings as often. */
const warned = new Set<string>()

/**
 * Logs that the options of `given` outside `known` have no effect, once per place and name.
 * `hints` maps names that other libraries use to ours, such as `{ inputSchema: 'parameters' }`.
 */
export function warnOfUnknownOptions(
  where: string,
  given: object,
  known: readonly string[],
  hints: Record<string, string> = {},
): void {
  for (const [name, value] of Object.entries(given)) {
    const key = `${where}\n${name}`
    if (value === undefined || known.includes(name) || warned.has(key)) continue
    warned.add(key)
    const meant = Object.hasOwn(hints, name) ? hints[name] : nearest(name, known)
    const listed = known.length > 0 ? `The options are: ${known.join(', ')}.` : 'It takes none.'
    const advice = meant ? `Did you mean "${meant}"?` : listed
    logger().warn(`The option "${name}" of ${where} has no effect. ${advice}`)
  }
}

/** The name that `name` misspells, shortens or lengthens, if there is one. */
function nearest(name: string, known: readonly string[]): string | undefined {
  const given = fold(name)
  const near = known.filter((candidate) => {
    const real = fold(candidate)
    const shorter = Math.min(given.length, real.length)
    if (shorter >= 4 && (given.includes(real) || real.includes(given))) return true
    return distance(given, real) <= Math.min(3, Math.ceil(shorter / 3))
  })
  return near.sort((a, b) => distance(given, fold(a)) - distance(given, fold(b)))[0]
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, '')
}

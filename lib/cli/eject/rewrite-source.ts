import { posix } from 'node:path'
import { calledWith, isUsedAsPath, type Literal, packageOf } from './literals.ts'
import { pinLocation } from './pin-location.ts'
import { applyEdits, type Edit, replacing, type SourceCode } from './source-code.ts'

/** How one source file is ejected. All paths are inside a project, and written with `/`. */
export interface Move {
  from: string
  to: string
  /** Where the file that a specifier names is going. Nothing for a package. */
  placeOfImport(specifier: string): string | undefined
  /** Where the source file at `path` is going, if there is one. */
  placeOfPath(path: string): string | undefined
  /** New names for packages. */
  aliases: ReadonlyMap<string, string>
}

/** `code`, changed so that it means the same in its new place and inside Next. */
export function rewriteSource(code: SourceCode, move: Move): string {
  const edits = code.literals.flatMap((literal) => rewriteLiteral(literal, code, move) ?? [])
  if (move.from !== move.to) {
    edits.push(...pinLocation(code, move.from), ...code.literals.flatMap(replaceDevFlag))
  }
  return applyEdits(code.text, edits)
}

function rewriteLiteral(literal: Literal, code: SourceCode, move: Move): Edit | undefined {
  const { text, place, isImport } = literal
  const path = isImport ? rewriteImport(text, move) : move.placeOfPath(text)
  if (path === undefined || !(isImport || isUsedAsPath(literal, code.places))) return undefined
  const quote = code.text.charAt(place.node.start ?? 0)
  const escaped = path.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`)
  return replacing(place, quote + escaped + quote)
}

/** `next dev` takes no flag of ours. */
function replaceDevFlag({ text, place }: Literal): Edit[] {
  const call = place.parent
  if (text !== '--dev' || !call || calledWith(place) !== 'process.argv.includes') return []
  const test = "process.env.NODE_ENV === 'development'"
  const bindsTighter = /Unary|Binary|Member|Await|^TS/.test(call.parent?.node.type ?? '')
  return [replacing(call, bindsTighter ? `(${test})` : test)]
}

/** Names each file in full, since Next follows neither the old aliases nor `.js` to `.ts`. */
function rewriteImport(
  specifier: string,
  { to, placeOfImport, aliases }: Move,
): string | undefined {
  const place = placeOfImport(specifier)?.replace(/\.d\.ts$/, '')
  if (place === undefined) {
    const name = packageOf(specifier) ?? ''
    const alias = aliases.get(name)
    return alias && alias + specifier.slice(name.length)
  }
  if (specifier.startsWith('@/') && place.startsWith(specifier.slice(2))) return undefined
  const way = posix.relative(posix.dirname(to), place)
  return way.startsWith('../') ? way : `./${way}`
}

import { posix } from 'node:path'
import { type Literal, packageOf, replaceLiterals } from './literals.ts'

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
export function rewriteSource(code: string, move: Move): string {
  const rewrite = ({ text, isImport }: Literal): string | undefined =>
    isImport ? rewriteImport(text, move) : move.placeOfPath(text)
  const rewritten = replaceLiterals(code, rewrite)
  if (move.from === move.to) return rewritten
  // `next dev` takes no flag of ours.
  return pinLocation(rewritten, move.from).replace(
    /process\.argv\.includes\((['"])--dev\1\)/g,
    "process.env.NODE_ENV === 'development'",
  )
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

/** Paths that start from the file's own folder go on starting from where it was. */
function pinLocation(code: string, file: string): string {
  const inProject = (path: string): string =>
    path === '.' ? 'process.cwd()' : `\`\${process.cwd()}/${path.replace(/[`$\\]/g, '\\$&')}\``
  const values: Record<string, string> = {
    dirname: inProject(posix.dirname(file)),
    filename: inProject(file),
    url: `pathToFileURL(${inProject(file)}).href`,
  }
  const pinned = code
    .replace(/\bimport\.meta\.(dirname|filename|url)\b/g, (all, name) => values[name] ?? all)
    .replace(/(?<![.\w$])__(dirname|filename)\b/g, (all, name) => {
      const isDeclared = new RegExp(String.raw`\b(const|let|var) ${all}\b`).test(code)
      return isDeclared ? all : (values[name] ?? all)
    })
  if (!code.includes('import.meta.url') || /\{[^}]*\bpathToFileURL\b[^}]*\} from/.test(code)) {
    return pinned
  }
  return pinned.replace(/^(#!.*\n)?/, "$1import { pathToFileURL } from 'node:url'\n")
}

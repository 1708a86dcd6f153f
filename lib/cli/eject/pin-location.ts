import { posix } from 'node:path'
import { calledWith } from './literals.ts'
import { type Edit, replacing, type SourceCode } from './source-code.ts'
import { ancestorsOf, dottedName, isReference, type Place, scopeDeclaredIn } from './syntax-tree.ts'

/** The edits by which paths that start from a file's own folder go on starting from where it was. */
export function pinLocation(code: SourceCode, file: string): Edit[] {
  const cwd = declarationsOf(code, 'process').some((place) => !isImportOf(place, 'process'))
    ? 'globalThis.process.cwd()'
    : 'process.cwd()'
  const inProject = (path: string): string =>
    path === '.' ? cwd : `\`\${${cwd}}/${path.replace(/[`$\\]/g, '\\$&')}\``
  const toUrl = urlFunctionIn(code)
  const dirname = inProject(posix.dirname(file))
  const filename = inProject(file)
  const url = `${toUrl.name}(${filename}).href`
  const values = new Map([
    ['__dirname', dirname],
    ['__filename', filename],
    ['import.meta.dirname', dirname],
    ['import.meta.filename', filename],
    ['import.meta.url', url],
    ['import.meta', `({ dirname: ${dirname}, filename: ${filename}, url: ${url} })`],
  ])

  const edits = code.places.flatMap((place) => {
    const name = dottedName(place.node) ?? ''
    const value = values.get(name)
    if (value === undefined || !asksForLocation(place, name, code)) return []
    const parent = place.parent?.node
    const key = parent?.type === 'ObjectProperty' && parent.shorthand ? `${name}: ` : ''
    return replacing(place, key + (wouldJoinLastLine(place, value) ? `;${value}` : value))
  })
  const needsUrl = edits.some(({ text }) => text.includes(url))
  return needsUrl ? [...edits, ...toUrl.edits] : edits
}

function asksForLocation(place: Place, name: string, code: SourceCode): boolean {
  if (name === 'import.meta') return place.field !== 'object'
  if (name === 'import.meta.url') return !makesRequire(place)
  if (place.node.type !== 'Identifier') return true
  const scopes = declarationsOf(code, name).map(scopeDeclaredIn)
  return isReference(place) && ![...ancestorsOf(place)].some(({ node }) => scopes.includes(node))
}

/** What `require` loads moves with the file, so `require` must start from the new place. */
function makesRequire(place: Place): boolean {
  const declarator = place.parent?.parent?.node
  const isRequire =
    declarator?.type === 'VariableDeclarator' && dottedName(declarator.id) === 'require'
  return isRequire && /\bcreateRequire$/.test(calledWith(place) ?? '')
}

/** Without semicolons, a statement that starts with a bracket or a backtick continues the last. */
function wouldJoinLastLine(place: Place, value: string): boolean {
  const statement = [...ancestorsOf(place)].find(({ node }) => node.type === 'ExpressionStatement')
  const isInBlock = /Program|Block|SwitchCase/.test(statement?.parent?.node.type ?? '')
  return isInBlock && statement?.node.start === place.node.start && /^[`(]/.test(value)
}

function declarationsOf({ places }: SourceCode, name: string): Place[] {
  return places.filter(
    (place) =>
      place.node.type === 'Identifier' && place.node.name === name && scopeDeclaredIn(place),
  )
}

function isImportOf({ parent }: Place, builtIn: string): boolean {
  const declaration = parent?.parent?.node
  if (declaration?.type !== 'ImportDeclaration' || declaration.importKind === 'type') return false
  return declaration.source.value.replace(/^node:/, '') === builtIn
}

/** The file's name for `pathToFileURL`, and the import that it may lack. */
function urlFunctionIn(code: SourceCode): { name: string; edits: Edit[] } {
  const declared = declarationsOf(code, 'pathToFileURL')
  const isImported = declared.length > 0 && declared.every((place) => isImportOf(place, 'url'))
  if (isImported) return { name: 'pathToFileURL', edits: [] }
  const name = declared.length > 0 ? 'urlOfPath' : 'pathToFileURL'
  const line = `import { pathToFileURL${declared.length > 0 ? ` as ${name}` : ''} } from 'node:url'`
  // A shebang and directives such as 'use server' must stay first.
  const { directives, interpreter } = code.program
  const end = (directives.at(-1) ?? interpreter)?.end ?? 0
  return { name, edits: [{ start: end, end, text: end ? `\n${line}` : `${line}\n` }] }
}

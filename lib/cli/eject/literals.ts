import type { Node } from '@babel/types'
import { ancestorsOf, dottedName, type Place } from './syntax-tree.ts'

/** A string in a source file. */
export interface Literal {
  /** Its value. `${}` stands for each expression of a template. */
  text: string
  place: Place
  /** Whether it names a module, as in `import`, `export … from` or `require()`. */
  isImport: boolean
}

const importFields = [
  'ImportDeclaration.source',
  'ImportExpression.source',
  'ExportAllDeclaration.source',
  'ExportNamedDeclaration.source',
  'TSImportType.argument',
  'TSExternalModuleReference.expression',
  'TSModuleDeclaration.id',
]

// esbuild's own list of imports will not do: it has no positions, and drops imports of types.
export function literalsIn(places: Place[]): Literal[] {
  return places.flatMap((place) => {
    const text = textOf(place.node)
    if (text === undefined) return []
    const namesModule =
      importFields.includes(`${place.parent?.node.type}.${place.field}`) ||
      /^require(\.resolve)?$/.test(calledWith(place) ?? '')
    return { text, place, isImport: namesModule && !text.includes('${') }
  })
}

function textOf(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value
  if (node.type !== 'TemplateLiteral') return undefined
  return node.quasis.map(({ value }) => value.cooked).join('${}')
}

/** The name of the function whose first argument this is. */
export function calledWith({ node, parent }: Place): string | undefined {
  const call = parent?.node
  if (call?.type !== 'CallExpression' || call.arguments[0] !== node) return undefined
  return dottedName(call.callee)
}

/** Whether a string is used as a path. One that only looks like one may be a title or a prompt. */
export function isUsedAsPath({ place }: Literal, places: Place[]): boolean {
  if (/\b(readFile(Sync)?|path\.resolve|projectPath)$|^resolve$/.test(calledWith(place) ?? '')) {
    return true
  }
  const option = 'workflowFile'
  const variables = places.flatMap(({ node }) =>
    node.type === 'ObjectProperty' && nameGivenBy(node) === option ? dottedName(node.value) : [],
  )
  const name = Array.from(ancestorsOf(place), ({ node }) => nameGivenBy(node)).find(Boolean)
  return name !== undefined && [option, ...variables].includes(name)
}

function nameGivenBy(node: Node): string | undefined {
  if (node.type === 'ObjectProperty') return dottedName(node.key) ?? textOf(node.key)
  return node.type === 'VariableDeclarator' ? dottedName(node.id) : undefined
}

/** `zod` for `zod/v4`, and nothing for a path or an alias. */
export function packageOf(specifier: string): string | undefined {
  return /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0]
}

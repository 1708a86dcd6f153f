import { parse, type ParserPlugin } from '@babel/parser'
import type { Node, Program } from '@babel/types'

/** A node, and where it stands in its tree. */
export interface Place {
  node: Node
  /** The field of the parent that holds it. */
  field: string
  parent?: Place
}

export function isCode(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path)
}

/** Throws on a syntax error. `sourceType` tells a module from a script. */
export function parseProgram(path: string, code: string): Program {
  const plugins: ParserPlugin[] = ['decorators', 'decoratorAutoAccessors', 'deprecatedImportAssert']
  if (/\.[cm]?tsx?$/.test(path)) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }])
  // In a .ts file, `<T>value` is a cast.
  if (!/\.[cm]?ts$/.test(path)) plugins.push('jsx')
  return parse(code, {
    sourceType: 'unambiguous',
    plugins,
    errorRecovery: true,
    attachComment: false,
    createImportExpressions: true,
  }).program
}

/** Every node, parents first. */
export function placesIn(program: Program): Place[] {
  const places: Place[] = [{ node: program, field: '' }]
  for (const parent of places) {
    for (const [field, value] of Object.entries(parent.node)) {
      for (const node of Array.isArray(value) ? value : [value]) {
        if (typeof node?.type === 'string') places.push({ node, field, parent })
      }
    }
  }
  return places
}

export function* ancestorsOf({ parent }: Place): Generator<Place> {
  for (let place = parent; place; place = place.parent) yield place
}

/** Such as `process.argv.includes` or `import.meta.url`, if `node` is a name or a chain of them. */
export function dottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined
  const { object, property, computed } = node
  const quoted = property.type === 'StringLiteral' ? property.value : undefined
  const [owner, name] = [dottedName(object), computed ? quoted : dottedName(property)]
  return owner && name && `${owner}.${name}`
}

/** Whether an identifier reads a variable, and is not a key, label, type or the like. */
export function isReference(place: Place): boolean {
  const parent = place.parent?.node
  if (!parent || scopeDeclaredIn(place)) return false
  if (['key', 'property'].includes(place.field)) return 'computed' in parent && !!parent.computed
  if (parent.type.startsWith('TS')) return ['expression', 'initializer'].includes(place.field)
  if (parent.type === 'AssignmentExpression') return place.field === 'right'
  return !['id', 'label', 'imported', 'exported'].includes(place.field)
}

const patternParts = [
  'ObjectProperty.value',
  'ObjectPattern.properties',
  'ArrayPattern.elements',
  'AssignmentPattern.left',
  'RestElement.argument',
  'TSParameterProperty.parameter',
]

/** If an identifier declares a variable, the node in which that variable is seen. */
export function scopeDeclaredIn(identifier: Place): Node | undefined {
  let place = identifier
  while (place.parent && patternParts.includes(`${place.parent.node.type}.${place.field}`)) {
    place = place.parent
  }
  const { field, parent } = place
  if (!parent) return undefined
  const { type } = parent.node
  if (field === 'params' || field === 'param') return parent.node
  if (field === 'id' && type.endsWith('Expression')) return parent.node
  if (field !== 'id' && !(field === 'local' && type.startsWith('Import'))) return undefined

  const declaration = type === 'VariableDeclarator' ? parent.parent?.node : parent.node
  // `declare const` only tells TypeScript of a variable that Node provides.
  if (declaration && 'declare' in declaration && declaration.declare) return undefined
  const isVar = declaration?.type === 'VariableDeclaration' && declaration.kind === 'var'
  const scopeType = isVar ? /Program|Function|Method/ : /Program|Block|^For|SwitchStatement/
  return [...ancestorsOf(parent)].find(({ node }) => scopeType.test(node.type))?.node
}

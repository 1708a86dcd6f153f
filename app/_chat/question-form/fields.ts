import { isRecord } from '../../../lib/core/json.ts'
import { parseLoosely } from '../parts/approval-arguments.ts'

type Schema = Record<string, unknown>

/** One input of the form for a reply. */
export interface Field {
  /** Where its value goes in the reply. Empty if the value is the whole reply. */
  path: string[]
  /** `choices` takes several options, `lines` is a list with an item on each, and `any` is JSON. */
  kind: 'text' | 'number' | 'boolean' | 'choice' | 'choices' | 'lines' | 'any'
  options?: unknown[]
  isRequired: boolean
  /** Left empty, it is null. */
  isNullable: boolean
  schema: Schema
}

/** Anything deeper, such as a schema that refers to itself, is written as JSON. */
const deepest = 3

/** The inputs for a reply that fits this JSON Schema. */
export function fieldsOf(root: Schema = {}): Field[] {
  function resolve(given: unknown): Schema {
    const { $ref, ...schema } = isRecord(given) ? given : {}
    const name = String($ref).replace('#/$defs/', '')
    const target = isRecord(root.$defs) ? root.$defs[name] : undefined
    return { ...(isRecord(target) && target), ...schema }
  }

  function walk(given: unknown, path: string[], isNeeded: boolean): Field[] {
    const outer = resolve(given)
    const types = Array.isArray(outer.type) ? outer.type.map((type) => ({ type })) : [outer]
    const all = [outer.anyOf ?? outer.oneOf ?? types].flat().map(resolve)
    const forms = all.filter(({ type }) => type !== 'null')
    const schema = forms.length === 1 ? { ...outer, ...forms[0] } : outer
    const isNullable = isNeeded && forms.length < all.length
    const isRequired = isNeeded && !isNullable
    const { type, properties, required } = schema

    // An object that may be left out would be made by its first value, and then lack the others.
    const hasFields =
      isRecord(properties) && (path.length === 0 || Object.keys(properties).length > 0)
    if (hasFields && isRequired && path.length < deepest) {
      const needs = (name: string) => [required].flat().includes(name)
      return Object.entries(properties).flatMap(([name, child]) =>
        walk(child, [...path, name], needs(name)),
      )
    }
    const field = { path, isRequired, isNullable, schema }
    const options = optionsOf(forms)
    if (options) return [{ ...field, kind: 'choice', options }]
    if (type === 'string') return [{ ...field, kind: 'text' }]
    if (type === 'boolean') return [{ ...field, kind: 'boolean' }]
    if (type === 'number' || type === 'integer') return [{ ...field, kind: 'number' }]
    const item = resolve(schema.items)
    const several = optionsOf([item])
    if (several) return [{ ...field, kind: 'choices', options: several }]
    return [{ ...field, kind: item.type === 'string' ? 'lines' : 'any' }]
  }
  return walk(root, [], true)
}

function optionsOf(forms: Schema[]): unknown[] | undefined {
  const lists = forms.map((form) => ('const' in form ? [form.const] : form.enum))
  return lists.length > 0 && lists.every(Array.isArray) ? lists.flat() : undefined
}

/** The value of an input that holds this text. Options and booleans are held as JSON. */
export function valueOf({ kind, isRequired, isNullable }: Field, typed: string): unknown {
  const text = typed.trim()
  if (text === '') {
    const isList = kind === 'lines' || kind === 'choices'
    return isNullable ? null : isList && isRequired ? [] : undefined
  }
  if (kind === 'text') return text
  if (kind === 'lines') return text.split(/\s*\n\s*/)
  return kind === 'number' ? Number(text) : parseLoosely(text)
}

export function toReply(values: [Field, unknown][], depth = 0): unknown {
  const [first] = values
  if (first?.[0].path.length === depth) return first[1]
  const names = new Set(values.map(([{ path }]) => path[depth]))
  const entries = [...names].map((name) => {
    const below = values.filter(([{ path }]) => path[depth] === name)
    return [name, toReply(below, depth + 1)]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

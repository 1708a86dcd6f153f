import { isDeepStrictEqual } from 'node:util'
import { isRecord, type JsonObject, parseJson } from '../core/json.ts'

interface Reading {
  value: unknown
  /** Whether it has the right shape. Lengths, patterns and the like are left to validation. */
  fits: boolean
}

type Schema = Record<string, unknown>

/** Schemas may refer to themselves, and each union multiplies the work. */
const maxDepth = 64
const maxSteps = 100_000

/**
 * `args` with the slips of models undone wherever `schema` leaves one reading: `"1"` for a number,
 * `"[…]"` for a list, `null` for what is optional. Whatever is in doubt stays as it was written.
 */
export function oneReading(args: unknown, schema: JsonObject): unknown {
  return new Reader(schema).read(args, schema, 0).value
}

class Reader {
  readonly #root: Schema
  #steps = 0

  constructor(root: Schema) {
    this.#root = root
  }

  read(given: unknown, schema: unknown, depth: number): Reading {
    if (!isRecord(schema) || depth > maxDepth || ++this.#steps > maxSteps) {
      return { value: given, fits: schema !== false }
    }
    if (given === null && schema.nullable === true) return { value: null, fits: true }
    const read = (value: unknown, inner: unknown): Reading => this.read(value, inner, depth + 1)
    const rules: ((value: unknown) => Reading)[] = [
      (value) => read(value, this.#resolve(schema.$ref)),
      ...listOf(schema.allOf).map((part) => (value: unknown) => read(value, part)),
      (value) => readUnion(value, listOf(schema.anyOf), read),
      (value) => readUnion(value, listOf(schema.oneOf), read),
      (value) => readType(value, schema),
      (value) => readChoice(value, 'const' in schema ? [schema.const] : schema.enum),
      (value) => readItems(value, schema, read),
      (value) => readProperties(value, schema, read),
    ]
    // zod 3 writes `undefined` as `{ not: {} }`.
    const start = { value: given, fits: !isDeepStrictEqual(schema.not, {}) }
    return rules.reduce((before, rule) => {
      const { value, fits } = rule(before.value)
      return { value, fits: fits && before.fits }
    }, start)
  }

  #resolve(reference: unknown): unknown {
    if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined
    const names = reference.split('/').slice(1)
    return names
      .map((name) => name.replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce<unknown>((parent, name) => Reflect.get(Object(parent), name), this.#root)
  }
}

type Read = (value: unknown, schema: unknown) => Reading

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

/** `given` if it is among `readings`, or else the one that they all agree on. */
function agreed(given: unknown, readings: unknown[]): Reading {
  if (readings.some((each) => isDeepStrictEqual(each, given))) return { value: given, fits: true }
  const [first] = readings
  const fits = readings.length > 0 && readings.every((each) => isDeepStrictEqual(each, first))
  return { value: fits ? first : given, fits }
}

function readUnion(given: unknown, branches: unknown[], read: Read): Reading {
  if (branches.length === 0) return { value: given, fits: true }
  const fitting = branches.map((branch) => read(given, branch)).filter(({ fits }) => fits)
  return agreed(
    given,
    fitting.map(({ value }) => value),
  )
}

function readType(given: unknown, { type }: Schema): Reading {
  if (type === undefined) return { value: given, fits: true }
  const isAllowed = (value: unknown): boolean => [type].flat().some((name) => isOfType(value, name))
  return agreed(given, [given, spelledBy(given)].filter(isAllowed))
}

function isOfType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value)
  if (value === null) return type === 'null'
  return type === (Array.isArray(value) ? 'array' : typeof value)
}

/** The value that a string spells in JSON. Models also write Python's `True` and `None`. */
function spelledBy(given: unknown): unknown {
  if (typeof given !== 'string') return given
  const text = given.trim()
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  if (text === 'null' || text === 'None') return null
  const value = parseJson(text) ?? given
  if (typeof value !== 'number') return typeof value === 'string' ? given : value
  // A long id must not be rounded to another number.
  const isExact = String(value) === text || text.replace(/\D/g, '').length <= 15
  return isExact && Number.isFinite(value) ? value : given
}

function readChoice(given: unknown, choices: unknown): Reading {
  if (!Array.isArray(choices)) return { value: given, fits: true }
  const fold = (value: unknown): unknown =>
    typeof value === 'string' ? value.toLowerCase() : value
  const spellings = [fold(given), spelledBy(given)]
  const meant = choices.filter((choice) =>
    spellings.some((spelling) => isDeepStrictEqual(fold(choice), spelling)),
  )
  return agreed(given, meant)
}

function readItems(given: unknown, schema: Schema, read: Read): Reading {
  if (!Array.isArray(given)) return { value: given, fits: true }
  const { items, prefixItems, additionalItems } = schema
  const [first, rest] = Array.isArray(items)
    ? [items, additionalItems]
    : [listOf(prefixItems), items]
  const readings = given.map((item, index) => read(item, first[index] ?? rest))
  return { value: readings.map(({ value }) => value), fits: readings.every(({ fits }) => fits) }
}

function readProperties(given: unknown, schema: Schema, read: Read): Reading {
  if (!isRecord(given)) return { value: given, fits: true }
  const properties = isRecord(schema.properties) ? schema.properties : {}
  const others = schema.patternProperties ? undefined : schema.additionalProperties
  const required = listOf(schema.required)
  const readings = Object.entries(given).flatMap(([name, value]) => {
    const isNamed = Object.hasOwn(properties, name)
    const reading = read(value, isNamed ? properties[name] : others)
    const isLeftOut = isNamed && !reading.fits && value === null && !required.includes(name)
    return isLeftOut ? [] : [{ name, ...reading }]
  })
  const isComplete = required.every((name) => Object.hasOwn(given, String(name)))
  const entries = readings.map(({ name, value }) => [name, value])
  const isSame = isDeepStrictEqual(entries, Object.entries(given))
  return {
    // A caller in code may pass a Date, which a copy would empty.
    value: isSame ? given : Object.fromEntries(entries),
    fits: isComplete && readings.every(({ fits }) => fits),
  }
}

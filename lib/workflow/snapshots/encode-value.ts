import { type Codec, codecs } from '../../core/codec.ts'
import { FlowhostError } from '../../core/error.ts'
import { isRecord, type Json, type JsonObject } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { eventSource, isEventType, type WorkflowEvent, type WorkflowEventData } from '../event.ts'
import { builtInCodecs, maxDepth, tagKey } from './built-in-codecs.ts'
import { isNamed, outlineOf } from './outline.ts'

/** Turns a value into JSON for `decodeValue`. `name` starts the path in a `not_storable` error. */
export function encodeValue(value: unknown, blueprint: Blueprint, name: string): Json {
  return new Encoder(blueprint, name).encode(value)
}

/** For a value that is stored apart from any snapshot, and so must bring its own outline. */
export function encodeAlone(value: unknown, blueprint: Blueprint, name: string): Json {
  const encoder = new Encoder(blueprint, name)
  const stored = encoder.encode(value)
  return encoder.hasUnnamedEvents ? tagged('outlined', [outlineOf(blueprint), stored]) : stored
}

const tagged = (tag: string, value: Json): Json => ({ [tagKey]: tag, value })

class Encoder {
  hasUnnamedEvents = false
  readonly #blueprint: Blueprint
  readonly #name: string
  readonly #path: (string | number)[] = []
  readonly #ancestors = new Set<object>()

  constructor(blueprint: Blueprint, name: string) {
    this.#blueprint = blueprint
    this.#name = name
  }

  encode(value: unknown): Json {
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return value
      case 'number':
        if (Object.is(value, -0)) return tagged('number', '-0')
        return Number.isFinite(value) ? value : tagged('number', String(value))
      case 'bigint':
        return tagged('bigint', String(value))
      case 'undefined':
        return tagged('undefined', null)
      case 'object':
        return value && this.#enter(value)
      default:
        throw this.#refuse(`a ${typeof value}`)
    }
  }

  #enter(value: object): Json {
    if (this.#ancestors.has(value)) throw this.#refuse('a cycle')
    if (this.#ancestors.size >= maxDepth) throw this.#refuse(`nested over ${maxDepth} levels deep`)
    this.#ancestors.add(value)
    const stored = this.#encodeObject(value)
    this.#ancestors.delete(value)
    return stored
  }

  #encodeObject(value: object): Json {
    if (Array.isArray(value)) return Array.from(value, (item, index) => this.#child(index, item))
    if (isEventType(value)) return tagged('eventType', this.#encodeType(value))
    const type = eventSource(value)
    if (type) {
      const data = this.#child('data', (value as WorkflowEventData).data)
      return tagged('event', [this.#encodeType(type), data])
    }

    const registered = findCodec(codecs, value)
    if (registered) return tagged(`codec:${registered.tag}`, this.encode(registered.encode(value)))
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype === Object.prototype || prototype === null) return this.#encodePlain(value)
    const builtIn = findCodec(builtInCodecs, value)
    if (builtIn) return tagged(builtIn.tag, this.encode(builtIn.encode(value)))
    throw this.#refuse(`an instance of ${value.constructor?.name || 'a class'}`)
  }

  #encodePlain(value: object): Json {
    const dropsRaw = isModelResponse(value)
    const fieldOf = (key: string): Json =>
      dropsRaw && key === 'raw' ? null : this.#child(key, Reflect.get(value, key))
    const keys = Object.keys(value)
    if (Object.hasOwn(value, tagKey) || Object.hasOwn(value, '__proto__')) {
      return tagged(
        'object',
        keys.map((key) => [key, fieldOf(key)]),
      )
    }
    const stored: JsonObject = {}
    for (const key of keys) stored[key] = fieldOf(key)
    return stored
  }

  #encodeType(type: WorkflowEvent): JsonObject {
    const id = this.#blueprint.idOf(type)
    if (id === undefined) {
      throw this.#refuse('an event that has no name and that no step accepts or emits')
    }
    if (!isNamed(id)) this.hasUnnamedEvents = true
    // The traits let another process rebuild a named type that its steps do not mention.
    const { stop, streamOnly, asks } = type.traits
    return { id, ...(stop && { stop }), ...(streamOnly && { streamOnly }), ...(asks && { asks }) }
  }

  #child(key: string | number, value: unknown): Json {
    this.#path.push(key)
    const stored = this.encode(value)
    this.#path.pop()
    return stored
  }

  #refuse(what: string): FlowhostError {
    const path = this.#path.slice(0, 20).map(formatKey).join('')
    return new FlowhostError(
      'not_storable',
      `The run cannot be saved, because ${this.#name}${path} is ${what}. Keep plain data there, or register a codec for its class.`,
    )
  }
}

function formatKey(key: string | number): string {
  return typeof key === 'string' && /^[A-Za-z_$][\w$]*$/.test(key)
    ? `.${key}`
    : `[${JSON.stringify(key)}]`
}

function findCodec(
  candidates: ReadonlyMap<string, Codec<unknown, unknown>>,
  value: object,
): Codec<unknown, unknown> | undefined {
  for (const codec of candidates.values()) if (codec.matches(value)) return codec
  return undefined
}

/** The `raw` of a model's response repeats the rest at length, in the provider's own classes. */
function isModelResponse(value: object): boolean {
  if (!('raw' in value) || typeof value.raw !== 'object') return false
  if ('delta' in value) return typeof value.delta === 'string'
  return 'message' in value && isRecord(value.message) && value.message.role === 'assistant'
}

import { z } from 'zod'
import { codecs } from '../../core/codec.ts'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import type { Blueprint } from '../blueprint.ts'
import { builtInCodecs, maxDepth, tagKey } from './built-in-codecs.ts'
import { defineEvent, type WorkflowEvent } from '../event.ts'

const flag = z.boolean().optional()
const typeSchema = z.object({ id: z.string(), stop: flag, streamOnly: flag, asks: flag })
const eventSchema = z.tuple([typeSchema, z.unknown()])
const entriesSchema = z.array(z.tuple([z.string(), z.unknown()]))
const numberSchema = z.enum(['NaN', 'Infinity', '-Infinity', '-0'])
const bigintSchema = z.string().regex(/^-?\d+$/)

export function damaged(reason: string, cause?: unknown): FlowhostError {
  return new FlowhostError('invalid_snapshot', `The snapshot is not valid: ${reason}.`, { cause })
}

/** Rebuilds what `encodeValue` stored. Anything else gives an `invalid_snapshot` error. */
export function decodeValue(stored: unknown, blueprint: Blueprint, depth = 0): unknown {
  if (typeof stored !== 'object' || stored === null) return stored
  if (depth > maxDepth) throw damaged('a value is nested too deeply')
  const decode = (child: unknown): unknown => decodeValue(child, blueprint, depth + 1)
  if (Array.isArray(stored)) return stored.map(decode)
  if (!(tagKey in stored)) return decodeEntries(Object.entries(stored), decode)

  const tag = stored[tagKey]
  if (typeof tag !== 'string' || !('value' in stored)) throw damaged('a tagged value is incomplete')
  try {
    return decodeTagged(tag, stored.value, blueprint, decode)
  } catch (error) {
    if (isFlowhostError(error, 'invalid_snapshot')) throw error
    throw damaged(`a stored ${tag} cannot be read`, error)
  }
}

function decodeTagged(
  tag: string,
  value: unknown,
  blueprint: Blueprint,
  decode: (child: unknown) => unknown,
): unknown {
  switch (tag) {
    case 'undefined':
      return undefined
    case 'number':
      return Number(numberSchema.parse(value))
    case 'bigint':
      return BigInt(bigintSchema.parse(value))
    case 'object':
      return decodeEntries(entriesSchema.parse(value), decode)
    case 'eventType':
      return decodeType(typeSchema.parse(value), blueprint)
    case 'event': {
      const [type, data] = eventSchema.parse(value)
      return decodeType(type, blueprint).with(decode(data))
    }
  }
  const codec = tag.startsWith('codec:') ? codecs.get(tag.slice(6)) : builtInCodecs.get(tag)
  if (!codec) throw damaged(`it holds a "${tag}", for which no codec is registered`)
  return codec.decode(decode(value))
}

/** `Object.fromEntries` defines its keys, so `__proto__` is as harmless as any other. */
function decodeEntries(entries: [string, unknown][], decode: (child: unknown) => unknown): object {
  return Object.fromEntries(entries.map(([key, child]) => [key, decode(child)]))
}

function decodeType(
  { id, ...traits }: z.infer<typeof typeSchema>,
  blueprint: Blueprint,
): WorkflowEvent {
  const known = blueprint.events.get(id)
  if (known) return known
  if (id.startsWith('@')) return defineEvent({ ...traits, name: id.slice(1) })
  throw damaged(`it holds the event "${id}", which this workflow does not have`)
}

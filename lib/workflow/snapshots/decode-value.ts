import { z } from 'zod'
import { codecs } from '../../core/codec.ts'
import { isFlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { defineEvent, type WorkflowEvent, type WorkflowEventData } from '../event.ts'
import { builtInCodecs, maxDepth, tagKey } from './built-in-codecs.ts'
import { Counterparts } from './counterparts.ts'
import { outlineOf, outlineSchema } from './outline.ts'
import { damaged } from './refusals.ts'

const flag = z.boolean().optional()
const typeSchema = z.object({ id: z.string(), stop: flag, streamOnly: flag, asks: flag })
const eventSchema = z.tuple([typeSchema, z.unknown()])
const taggedEventSchema = z.object({ [tagKey]: z.literal('event'), value: eventSchema })
const entriesSchema = z.array(z.tuple([z.string(), z.unknown()]))
const numberSchema = z.enum(['NaN', 'Infinity', '-Infinity', '-0'])
const outlinedSchema = z.tuple([outlineSchema, z.unknown()])
const bigintSchema = z.string().regex(/^-?\d+$/)
const refusals = ['invalid_snapshot', 'workflow_changed']

type StoredType = z.infer<typeof typeSchema>

/** Rebuilds what `encodeValue` stored. Throws `invalid_snapshot` or `workflow_changed`. */
export function decodeValue(stored: unknown, counterparts: Counterparts, depth = 0): unknown {
  if (typeof stored !== 'object' || stored === null) return stored
  if (depth > maxDepth) throw damaged('a value is nested too deeply')
  const decode = (child: unknown): unknown => decodeValue(child, counterparts, depth + 1)
  if (Array.isArray(stored)) return stored.map(decode)
  if (!(tagKey in stored)) return decodeEntries(Object.entries(stored), decode)

  const tag = stored[tagKey]
  if (typeof tag !== 'string' || !('value' in stored)) throw damaged('a tagged value is incomplete')
  try {
    return decodeTagged(tag, stored.value, counterparts, decode)
  } catch (error) {
    if (refusals.some((code) => isFlowhostError(error, code))) throw error
    throw damaged(`a stored ${tag} cannot be read`, error)
  }
}

/** An event that has reached its step, so that the others that accept it no longer matter. */
export function decodeEvent(stored: unknown, counterparts: Counterparts): WorkflowEventData {
  const parsed = taggedEventSchema.safeParse(stored)
  if (!parsed.success) throw damaged('something else stands in the place of an event')
  const [type, data] = parsed.data.value
  return decodeType(type, counterparts).with(decodeValue(data, counterparts, 1))
}

/** Rebuilds what `encodeAlone` stored. */
export function decodeAlone(stored: unknown, blueprint: Blueprint): unknown {
  const [outline, value] =
    isRecord(stored) && stored[tagKey] === 'outlined'
      ? outlinedSchema.parse(stored.value)
      : [outlineOf(blueprint), stored]
  return decodeValue(value, new Counterparts(outline, blueprint))
}

function decodeTagged(
  tag: string,
  value: unknown,
  counterparts: Counterparts,
  decode: (child: unknown) => unknown,
): unknown {
  const keep = (stored: StoredType): WorkflowEvent => {
    const type = decodeType(stored, counterparts)
    counterparts.kept.add(type)
    return type
  }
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
      return keep(typeSchema.parse(value))
    case 'event': {
      const [type, data] = eventSchema.parse(value)
      return keep(type).with(decode(data))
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

function decodeType({ id, ...traits }: StoredType, counterparts: Counterparts): WorkflowEvent {
  return counterparts.event(id) ?? defineEvent({ ...traits, name: id.slice(1) })
}

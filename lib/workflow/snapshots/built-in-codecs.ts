import { z } from 'zod'
import type { Codec } from '../../core/codec.ts'

/** The key that marks a stored object as `{ $: tag, value }` instead of plain data. */
export const tagKey = '$'

/** Deeper values would overflow the stack, here or in a JSON parser. */
export const maxDepth = 256

const isExactly = (type: { prototype: object }) => (value: object) =>
  Object.getPrototypeOf(value) === type.prototype

function codec<Value, Stored>(
  schema: z.ZodType<Stored>,
  definition: Codec<Value, Stored>,
): [string, Codec<unknown, unknown>] {
  const decode = (stored: unknown): Value => definition.decode(schema.parse(stored))
  return [definition.tag, { ...definition, decode }]
}

export const builtInCodecs = new Map([
  codec(z.array(z.tuple([z.unknown(), z.unknown()])), {
    tag: 'Map',
    matches: isExactly(Map),
    encode: (map: Map<unknown, unknown>) => [...map],
    decode: (entries) => new Map(entries),
  }),
  codec(z.array(z.unknown()), {
    tag: 'Set',
    matches: isExactly(Set),
    encode: (set: Set<unknown>) => [...set],
    decode: (items) => new Set(items),
  }),
  codec(z.number().or(z.nan()), {
    tag: 'Date',
    matches: isExactly(Date),
    encode: (date: Date) => date.getTime(),
    decode: (time) => new Date(time),
  }),
  codec(z.string(), {
    tag: 'URL',
    matches: isExactly(URL),
    encode: (url: URL) => url.href,
    decode: (href) => new URL(href),
  }),
  codec(z.string(), {
    tag: 'Buffer',
    matches: isExactly(Buffer),
    encode: (bytes: Buffer) => bytes.toString('base64'),
    decode: (text) => Buffer.from(text, 'base64'),
  }),
  codec(z.string(), {
    tag: 'Uint8Array',
    matches: isExactly(Uint8Array),
    encode: (bytes: Uint8Array) => Buffer.from(bytes).toString('base64'),
    decode: (text) => new Uint8Array(Buffer.from(text, 'base64')),
  }),
  codec(z.object({ name: z.string(), message: z.string() }), {
    tag: 'Error',
    matches: (value) => value instanceof Error,
    encode: ({ name, message }: Error) => ({ name, message }),
    decode: ({ name, message }) =>
      Object.defineProperty(new Error(message), 'name', { value: name, writable: true }),
  }),
])

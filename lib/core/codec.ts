import { globalSlot } from './global-slot.ts'

/** Teaches snapshots to store instances of a class. */
export interface Codec<Value, Stored> {
  /** Written into snapshots, so it must never change. */
  tag: string
  /** Test a `Symbol.for` brand here: `instanceof` fails between bundled copies of a class. */
  matches(value: object): boolean
  /** May return anything that a snapshot can hold, including values of other codecs. */
  encode(value: Value): Stored
  decode(stored: Stored): Value
}

/** Global, since a class may register in one bundled copy of the package and be saved by another. */
export const codecs = globalSlot('codecs', () => new Map<string, Codec<unknown, unknown>>())

export function registerCodec<Value, Stored>(codec: Codec<Value, Stored>): void {
  codecs.set(codec.tag, codec)
}

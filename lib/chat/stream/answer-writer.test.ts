import fc from 'fast-check'
import { expect, it } from 'vitest'
import { AnswerWriter, type Frame } from './answer-writer.ts'
import { framesToParts } from './frames-to-parts.ts'

const id = fc.constantFrom('a', 'b')
const frame = fc.oneof(
  fc.record({ type: fc.constantFrom('text-start', 'text-end'), id }),
  fc.record({ type: fc.constant('text-delta'), id, delta: fc.string({ maxLength: 3 }) }),
  fc.record({ type: fc.constant('data-x'), data: fc.nat() }),
) as fc.Arbitrary<Frame>
const sends = fc.array(
  fc.record({ frame, attempt: fc.integer({ min: 1, max: 3 }), flush: fc.boolean() }),
)
const textOf = (frames: Frame[]) =>
  frames.map((each) => ('delta' in each ? each.delta : '')).join('')

it('keeps text parts well-formed and exact, whatever is sent and taken back', () => {
  const property = fc.property(sends, fc.nat(4), (sent, discarded) => {
    const writer = new AnswerWriter(Infinity, [])
    for (const { frame, attempt, flush } of sent) {
      writer.write(frame, attempt)
      if (flush) writer.frames()
    }
    writer.discard(discarded)
    writer.endAllText()

    const frames: Frame[] = writer.frames().map((json) => JSON.parse(json))
    const open = new Set<string>()
    for (const each of frames) {
      if (each.type === 'text-start') expect(open.size).toBe(open.add(each.id).size - 1)
      if (each.type === 'text-delta') expect(open).toContain(each.id)
      if (each.type === 'text-end') expect(open.delete(each.id)).toBe(true)
    }
    expect(open.size).toBe(0)
    const kept = sent.filter(({ attempt }) => attempt !== discarded).map(({ frame }) => frame)
    expect(textOf(frames)).toBe(textOf(kept))
    // A recovery relies on stored frames coming back unchanged.
    expect(new AnswerWriter(Infinity, writer.frames()).frames()).toEqual(writer.frames())
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

it('continues loose text after a recovery, and starts a new part after it is ended', () => {
  const before = new AnswerWriter(Infinity, [])
  before.writeLooseText('one ')
  const after = new AnswerWriter(Infinity, before.frames())
  after.writeLooseText('two')
  after.endLooseText()
  after.writeLooseText('three')
  expect(framesToParts(after.frames()).map(({ text }) => text)).toEqual(['one two', 'three'])
})

import fc from 'fast-check'
import { expect, it, onTestFinished, vi } from 'vitest'
import { FrameBuffer } from '../../runs/frame-buffer.ts'
import { AnswerWriter, type Frame } from './answer-writer.ts'
import { framesToParts } from './frames-to-parts.ts'

function writing(frames: readonly string[] = []) {
  const buffer = new FrameBuffer()
  return Object.assign(new AnswerWriter(buffer, Infinity, frames), {
    frames: () => buffer.frames(),
  })
}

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
    const writer = writing()
    for (const { frame, attempt, flush } of sent) {
      writer.write(frame, attempt)
      if (flush) writer.frames()
    }
    writer.discard(discarded)
    writer.settle()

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
    expect(writing(writer.frames()).frames()).toEqual(writer.frames())
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

it('continues loose text after a recovery, and starts a new part after it is ended', () => {
  const before = writing()
  before.writeLooseText('one ')
  const after = writing(before.frames())
  after.writeLooseText('two')
  after.endLooseText()
  after.writeLooseText('three')
  expect(framesToParts(after.frames()).map(({ text }) => text)).toEqual(['one two', 'three'])
})

it('takes back text that was reasoning, however it was cut into frames', () => {
  const writer = writing()
  writer.writeLooseText('Earlier turn. ', 1)
  for (const delta of ['Let me ', 'think', ' about it.\n']) {
    writer.writeLooseText(delta, 2)
    writer.frames()
  }
  writer.retract('something else', 2)
  writer.retract('\nLet me think about it.\n', 2)
  writer.writeLooseText('42', 2)
  expect(framesToParts(writer.settle())).toMatchObject([{ text: 'Earlier turn. 42' }])
})

it.each([0, 5, 1500])(
  'sends a 100 KB part that grows every %i ms in under 30 times its size',
  (pauseMs) => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const writer = writing()
    for (let length = 20; length <= 100_000; length += 20) {
      writer.write({ type: 'data-artifact', id: 'a', data: 'x'.repeat(length) })
      vi.advanceTimersByTime(pauseMs)
    }
    const frames = writer.settle()
    expect(frames.join('').length).toBeLessThan(30 * 100_000)
    expect(frames.length).toBeGreaterThan(100)
    expect(framesToParts(frames)).toMatchObject([{ data: 'x'.repeat(100_000) }])
  },
)

it('sends a version that it held back once its writer falls quiet', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const writer = writing()
  const write = (length: number) =>
    writer.write({ type: 'data-x', id: 'a', data: 'x'.repeat(length) })
  let length = 50_000
  while (writer.heldBack.length === 0) write(++length)
  vi.advanceTimersByTime(1000)
  expect(framesToParts(writer.frames())[0]?.data).toHaveLength(length)
})

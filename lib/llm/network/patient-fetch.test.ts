import { expect, onTestFinished, test, vi } from 'vitest'
import { streamed } from '../../../test/model-call.ts'
import { modelForTest } from '../../../test/model-for-test.ts'

test("a model's requests go through the process's dispatcher, without its five-minute limits", async () => {
  const { llm, url } = await modelForTest(['Yes'])
  await fetch(`${url}/models`)
  const slots = Object.getOwnPropertySymbols(globalThis).filter(({ description }) =>
    description?.startsWith('undici.globalDispatcher'),
  )
  const spies = slots.map((slot) => vi.spyOn(Reflect.get(globalThis, slot), 'dispatch'))
  onTestFinished(() => void vi.restoreAllMocks())
  await streamed(llm)
  expect(spies.flatMap(({ mock }) => mock.calls.map(([options]) => options))).toContainEqual(
    expect.objectContaining({ path: '/v1/chat/completions', headersTimeout: 0, bodyTimeout: 0 }),
  )
})

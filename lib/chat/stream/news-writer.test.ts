import { agent, createWorkflow, type CustomModel, startAgentEvent, stopAgentEvent } from 'flowhost'
import { scriptedModel, testChat } from 'flowhost/testing'
import { rmSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { textOf } from '../../../test/client.ts'
import { modelForTest } from '../../../test/model-for-test.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { currentScope } from '../../core/scope.ts'

function ask(llm: CustomModel, showReasoning?: boolean) {
  const chat = testChat({ llm, workflow: () => agent(), uiConfig: { showReasoning } })
  onTestFinished(chat.close)
  return chat.send('Why?')
}

it('shows reasoning before the answer, and only when asked to', async () => {
  const reasoning = 'Step by step. '.repeat(500)
  const llm = scriptedModel(() => ({ reasoning, text: 'Because.' }))
  expect((await ask(llm, true)).parts).toMatchObject([
    { type: 'data-reasoning', data: { text: reasoning, state: 'done' } },
    { type: 'text', text: 'Because.' },
  ])
  expect((await ask(llm)).parts).toMatchObject([{ type: 'text' }])
})

it('stores the answer alone when only a closing tag marks the reasoning', async () => {
  const { llm } = await modelForTest([
    { text: 'Let me see. That is hard.\n</think>\n\nBecause.', delayMs: 5 },
  ])
  const answer = await ask(llm, true)
  expect(answer.text).toBe('Because.')
  expect(answer.data('reasoning')).toMatchObject([
    { text: expect.stringContaining('That is hard.') },
  ])
})

it('shows a wait for a rate limit, and then that it is over', async () => {
  temporaryProject()
  const { llm } = await modelForTest([
    { status: 429, headers: { 'retry-after-ms': '50' } },
    'Because.',
  ])
  const api = await startApi({ workflow: () => agent({ llm }) })
  const events = await api.ask({ message: 'Why?' })
  const description = expect.stringMatching(/rate limit/i)
  expect(events.data('data-event')).toMatchObject([
    { status: 'pending', description },
    { status: 'success', description },
  ])
})

it('says that an image is gone, and goes on', async () => {
  temporaryProject()
  const api = await startApi({
    workflow: () => agent({ llm: scriptedModel(() => 'Fine') }),
    uiConfig: { enableFileUpload: true },
  })
  const { id, url } = await (await api.upload('cat.png', 'pixels')).json()
  rmSync(`output/uploads/${id}`)
  const parts = [{ type: 'file', url, mediaType: 'image/png', filename: 'cat.png' }]
  for (const message of [{ parts }, 'And now?']) {
    const answer = await (await api.open({ id: 'chat', message })).message()
    expect(answer.parts[0]).toMatchObject({
      type: 'data-notice',
      data: { text: expect.stringContaining('cat.png') },
    })
    expect(textOf(answer)).toBe('Fine')
  }
})

it('shows a notice once, also when its step is tried again', async () => {
  let attempts = 0
  const options = { accepts: [startAgentEvent], retry: { attempts: 2 } } as const
  const workflow = () =>
    createWorkflow().step('look', options, () => {
      const notice = { kind: 'notice', text: 'The image was left out.' } as const
      currentScope().onModelNews?.(notice)
      currentScope().onModelNews?.(notice)
      if (++attempts === 1) throw new Error('Try again.')
      return stopAgentEvent.with({ result: 'Done.' })
    })
  const chat = testChat({ workflow })
  onTestFinished(chat.close)
  expect((await chat.send('Look')).data('notice')).toEqual([{ text: 'The image was left out.' }])
})

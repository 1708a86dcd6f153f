import { expect, test } from 'vitest'
import { modelForTest } from '../../test/model-for-test.ts'
import type { ChatMessage } from '../llm/index.ts'
import { tool, ToolExecutor } from '../tools/index.ts'
import { createWorkflow, startEvent, stopEvent } from '../workflow/index.ts'
import { callTools, chatWithTools } from './index.ts'

const tools = [tool(() => 'noon', { name: 'time', description: 'Tells the time' })]

test('chatWithTools and callTools make a tool loop', async () => {
  const toolCalls = [{ name: 'time' }, { name: 'date' }]
  const { llm, requests } = await modelForTest([{ text: 'One moment.', toolCalls }, 'It is noon.'])
  const messages: ChatMessage[] = [{ role: 'user', content: 'Time?' }]

  const first = await chatWithTools(llm, tools, messages)
  expect([first.hasToolCall(), first.hasMultipleTools()]).toEqual([true, true])
  messages.push(first.toolCallMessage!, ...(await callTools({ tools, toolCalls: first.toolCalls })))

  const second = await chatWithTools(llm, tools, messages)
  let answer = ''
  for await (const { delta } of second.responseGenerator!) answer += delta
  expect([second.hasToolCall(), answer]).toEqual([false, 'It is noon.'])
  expect(requests[1]?.messages.slice(1).map(({ content }) => content)).toEqual([
    'One moment.',
    'noon',
    expect.stringContaining('unknown-tool'),
  ])
})

test('inside a workflow, limits count across the calls of one run', async () => {
  const executor = new ToolExecutor({ limits: { maxCalls: 1 } })
  const call = () =>
    callTools({ tools, executor, toolCalls: [{ id: 'a', name: 'time', input: {} }] })
  const workflow = createWorkflow().handle([startEvent], async () =>
    stopEvent.with([...(await call()), ...(await call())]),
  )
  const expected = [{ content: 'noon' }, { content: expect.stringContaining('run-limit-exceeded') }]
  expect(await workflow.run(startEvent.with(null)).result).toMatchObject(expected)
  expect(await workflow.run(startEvent.with(null)).result).toMatchObject(expected)
})

import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { countingWorkflow } from './fixtures/counting-workflow.ts'
import { RecordingHost } from './fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  startEvent,
  stopEvent,
  workflowEvent,
} from './index.ts'

const start = startEvent.with('start')
const left = workflowEvent({ name: 'left' })
const right = workflowEvent({ debugLabel: 'right' })
const answer = humanResponseEvent<string>({ name: 'answer' })
const ask = (data: unknown = null) =>
  humanInputEvent().with({ type: 'data-ask', data, response: answer })
const failure = (code: string, text: string) => ({ code, message: expect.stringContaining(text) })

const listener = () =>
  createWorkflow().step('listen', { accepts: [startEvent] }, async () => {
    getContext().sendEvent(ask())
    return stopEvent.with((await getContext().stream.untilEvent(answer))?.data.data)
  })

describe.concurrent('a stalled run', () => {
  it('names the event that no step accepts', async () => {
    const workflow = createWorkflow().step('send', { accepts: [startEvent] }, () => right.with())
    await expect(workflow.run(start).result).rejects.toMatchObject(
      failure('stalled', 'No step accepts "right", sent by "send"'),
    )
  })

  it('names what a join and a collection lack', async () => {
    const workflow = createWorkflow()
      .step('join', { accepts: [left, right] }, () => {})
      .step('gather', { accepts: [left] }, (event) => {
        getContext().collectEvents(event, [left, left, left])
      })
    await expect(workflow.run(left.with()).result).rejects.toThrow(
      '"join" is waiting for "right". The step "gather" is waiting to collect 2 more "left".',
    )
  })

  it('names a step that returned plain data', async () => {
    const workflow = createWorkflow().handle([startEvent], () => ({ data: 1 }))
    await expect(workflow.run(start).result).rejects.toThrow('a value that is not an event')
  })

  it('names a handler that waits on the stream for an event that cannot come', async () => {
    const workflow = createWorkflow().step('parent', { accepts: [startEvent] }, async () => {
      let seen = 0
      await getContext()
        .stream.until(() => ++seen === 1)
        .toArray()
    })
    await expect(workflow.run(start).result).rejects.toMatchObject(
      failure('stalled', '"parent" is waiting on the stream'),
    )
  })

  it('is not one whose handler has begun a read and is busy with other work', async () => {
    const workflow = createWorkflow().handle([startEvent], async () => {
      const reading = getContext().stream.until(left).toArray()
      await sleep(2500)
      getContext().sendEvent(left.with())
      return stopEvent.with((await reading).length)
    })
    expect(await workflow.run(start).result).toBe(1)
  })
})

describe.concurrent('a question without a host', () => {
  it('stays open after a refused answer, and takes one of two good ones', async () => {
    const run = countingWorkflow().run(start)
    expect(await run.waiting()).toEqual([
      {
        id: 'question-1',
        part: { type: 'data-chairs', data: { most: 40 } },
        schema: expect.objectContaining({ properties: { chairs: { type: 'number' } } }),
      },
    ])
    await expect(run.answer('question-1', { chairs: 'four' })).rejects.toMatchObject(
      failure('invalid_answer', 'chairs:'),
    )
    await expect(run.answer('question-1', { chairs: 41 })).rejects.toMatchObject(
      failure('invalid_answer', 'Too many.'),
    )
    const race = await Promise.allSettled(
      [4, 5].map((chairs) => run.answer('question-1', { chairs })),
    )
    expect(race.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    expect(await run.result).toEqual({ count: 1, chairs: 4 })
    expect(await run.waiting()).toEqual([])
  })

  it.each([
    ['no schema', undefined],
    ['a schema of its own making', { safeParse: (data: unknown) => ({ success: true, data }) }],
  ])('is asked without a JSON Schema when its response has %s', async (_, schema) => {
    const response = humanResponseEvent({ schema: schema as never })
    const run = createWorkflow()
      .handle([startEvent], () => humanInputEvent().with({ type: 'data-x', data: 1, response }))
      .run(start)
    expect(await run.waiting()).toStrictEqual([
      { id: 'question-1', part: { type: 'data-x', data: 1 } },
    ])
  })

  it('suspends the timeout', async () => {
    const run = countingWorkflow({ timeout: 2000 }).run(start)
    await run.waiting()
    await sleep(2100)
    await run.answer('question-1', { chairs: 4 })
    expect(await run.result).toEqual({ count: 1, chairs: 4 })
  })

  it('can be answered in another process', async () => {
    const run = countingWorkflow().run(start)
    await run.waiting()
    const script = fileURLToPath(new URL('fixtures/resume-counting.ts', import.meta.url))
    const inputs = [await run.snapshot(), { 'question-1': { chairs: 4 } }]
    const args = ['--import', 'tsx', script, ...inputs.map((input) => JSON.stringify(input))]
    const { stdout } = await promisify(execFile)(process.execPath, args)
    expect(JSON.parse(stdout)).toEqual({ count: 1, chairs: 4 })
  })

  it('can be awaited on the stream, though not saved then', async () => {
    const run = listener().run(start)
    await run.waiting()
    await expect(run.snapshot()).rejects.toMatchObject(failure('not_pausable', '"listen"'))
    run.sendEvent(answer.with({ type: 'data-human_response', data: 'yes' }))
    expect(await run.result).toBe('yes')
  })
})

describe.concurrent('a question with a host', () => {
  it('pauses again until each of several is answered, in any order', async () => {
    const workflow = createWorkflow()
      .handle([startEvent], () => [ask('door'), ask('fence')])
      .handle([answer, answer], (a, b) => stopEvent.with([a.data.data, b.data.data]))
    const [first, second] = [new RecordingHost(), new RecordingHost()]
    workflow.run(start, { host: first })
    const { snapshot, questions } = await first.paused()
    expect(questions.map(({ part }) => part.data)).toEqual(['door', 'fence'])
    expect(first.events).toEqual([{ data: 'start', attempt: 0 }])

    workflow.resume(snapshot, { host: second, answers: { 'question-2': 'no' } })
    const again = await second.paused()
    expect(again.questions).toEqual([questions[0]])
    const last = workflow.resume(again.snapshot, { answers: { 'question-1': 'yes' } })
    expect(await last.result).toEqual(['no', 'yes'])
  })

  it('has its answer checked before any step runs', async () => {
    const host = new RecordingHost()
    const workflow = countingWorkflow()
    workflow.run(start, { host })
    const { snapshot } = await host.paused()
    const refused = { code: 'invalid_answer' }
    await workflow.checkAnswer(snapshot, 'question-1', { chairs: 4 })
    await expect(workflow.checkAnswer(snapshot, 'question-1', {})).rejects.toMatchObject(refused)
    await expect(workflow.checkAnswer(snapshot, 'x', { chairs: 4 })).rejects.toMatchObject(refused)
    const run = workflow.resume(snapshot, { answers: { 'question-1': { chairs: 99 } } })
    await expect(run.result).rejects.toMatchObject(refused)
    expect(() => countingWorkflow({}, 'buy').resume(snapshot)).toThrow(
      expect.objectContaining(
        failure('workflow_changed', '"order" is gone, the step "buy" is new'),
      ),
    )
  })

  it.each([
    ['a handler waits for it', listener(), failure('not_pausable', '"listen" waits on the stream')],
    [
      'no step accepts its answer',
      createWorkflow().handle([startEvent], () => ask()),
      failure('not_pausable', 'no step accepts its response'),
    ],
    [
      'the state cannot be stored',
      countingWorkflow().withState(() => ({ count: 0, tools: [() => {}] })),
      failure('not_storable', 'state.tools[0] is a function'),
    ],
    [
      'it comes from a run inside a step',
      createWorkflow().handle([startEvent], async () => {
        await countingWorkflow().run(start).result
      }),
      failure('not_pausable', 'runs inside a step'),
    ],
  ])('fails the run when %s', async (_, workflow, error) => {
    const run = workflow.run(start, { host: new RecordingHost() })
    await expect(run.result).rejects.toMatchObject(error)
  })
})

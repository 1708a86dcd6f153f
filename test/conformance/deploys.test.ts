import { beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { createWorkflow, startAgentEvent, workflowEvent } from '../../lib/index.ts'
import { type Client, refusal } from '../client.ts'
import { later } from '../later.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { as, askingLeave, company, say, stop, waiter } from '../waiting-workflows.ts'
import { warningsForTest } from '../warnings-for-test.ts'

beforeEach(() => void temporaryProject())

const id = 'chat'
const unrelated = () =>
  createWorkflow().step('begin', { accepts: [startAgentEvent] }, () => stop('Hi'))

describe('after a deploy', () => {
  it('a run goes on although a step was added', async () => {
    const before = await startApi({ workflow: () => waiter() })
    const { text: url } = await before.ask({ id, message: 'pay' })
    await before.close()
    const other = workflowEvent({ name: 'other' })
    const api = await startApi({
      workflow: () => waiter().step('new', { accepts: [other] }, () => {}),
    })
    await api.send('POST', url, { amount: 5 })
    await expect.poll(() => api.texts(id)).toEqual(['pay', url, 'Paid 5'])
  })

  it('a run that cannot go on is logged, shows no form, and is kept for a rollback', async () => {
    const workflows = { leave: () => askingLeave(), timer: () => waiter() }
    const before = await startApi({ ...company, workflows })
    await as(before, 'ann').ask({ id, message: '3' })
    await as(before, 'ann').ask({ id: 'timer', message: '60000', workflow: 'timer' })
    await before.close()

    later(61_000)
    const warnings = warningsForTest()
    const broken = await startApi({ ...company, workflows: { leave: unrelated } })
    for (const chat of [id, 'timer']) {
      await expect
        .poll(() => as(broken, 'ann').chat(chat))
        .toMatchObject({ status: 'idle', waits: [{ kind: 'stranded' }] })
    }
    await expect
      .poll(() => warnings.join())
      .toMatch(/cannot be continued.*"timer" is no longer here/)
    const [, answer] = (await as(broken, 'ann').chat(id)).messages
    expect(answer.metadata.questions).toMatchObject([{ closed: true }])
    expect(JSON.stringify(answer.parts)).not.toContain('pending')
    expect((await as(broken, 'boss').json('/api/approvals')).approvals).toEqual([])
    await broken.close()

    const api = await startApi({ ...company, workflows })
    await expect.poll(() => as(api, 'ann').texts('timer')).toEqual(['60000', '', 'Rang 60000'])
    const inbox = async () => (await as(api, 'boss').json('/api/approvals')).approvals
    await expect.poll(inbox).toHaveLength(1)
    await as(api, 'boss').send('POST', `/api/approvals/${(await inbox())[0].id}`, {
      approved: true,
    })
    await expect.poll(() => as(api, 'ann').texts(id)).toEqual(['3', '', 'Yes'])
  })

  it('one run stands for all whose workflow is unchanged', async () => {
    const before = await startApi({ workflows: { same: () => waiter(), gone: () => waiter() } })
    for (const id of 'abcdef') await before.ask({ id, message: 'pay' })
    await before.close()
    const same = vi.fn(() => waiter())
    const api = await startApi({ workflows: { same } })
    await expect.poll(() => same).toHaveBeenCalled()
    for (const id of 'abcdef') expect((await api.chat(id)).status).toBe('waiting')
    expect(same).toHaveBeenCalledOnce()
  })
})

describe('running again from a step', () => {
  const counted = workflowEvent<number>({ name: 'counted', schema: z.number() })
  const count = vi.fn(() => (say('Counted. '), counted.with(2)))
  let factor = 10
  const workflow = () =>
    createWorkflow()
      .step('count', { accepts: [startAgentEvent] }, count)
      .step('scale', { accepts: [counted] }, ({ data }) => (say(String(data * factor)), stop('')))

  async function pathOfStep(api: Client, name: string) {
    const { runId } = (await api.chat(id)).messages.at(-1).metadata
    const { trace } = await api.json(`/api/runs/${runId}`)
    return `/api/dev/runs/${runId}/steps/${trace.find((entry) => entry.name === name).id}`
  }

  it('continues from its checkpoint as a new branch, with new code or new input', async () => {
    const api = await startApi({ workflow, uiConfig: { devMode: true } })
    await api.ask({ id, message: 'go' })
    const [scale, first] = [await pathOfStep(api, 'scale'), await pathOfStep(api, 'count')]
    expect(await api.json(scale)).toEqual({ input: [2] })

    factor = 100
    expect((await api.send('POST', scale, {})).status).toBe(202)
    await expect.poll(() => api.texts(id)).toEqual(['go', 'Counted. 200'])
    expect(await refusal(api.send('POST', scale, { input: ['x'] }))).toMatchObject({ status: 400 })
    await api.send('POST', await pathOfStep(api, 'scale'), { input: [7] })
    await expect.poll(() => api.texts(id)).toEqual(['go', 'Counted. 700'])
    expect(count).toHaveBeenCalledOnce()

    await api.send('POST', first, {})
    await expect.poll(() => api.texts(id)).toEqual(['go', 'Counted. 200'])
    expect((await api.chat(id)).messages[1].metadata.branches).toHaveLength(4)
  })

  it('is refused, with advice, once a step that nothing names has been edited', async () => {
    const unnamed = workflowEvent<void>()
    let last = () => stop('Before')
    const api = await startApi({
      uiConfig: { devMode: true },
      workflow: () =>
        createWorkflow()
          .handle([startAgentEvent], () => unnamed.with())
          .handle([unnamed], last),
    })
    const { runId } = await api.ask({ id, message: 'go' })
    const { trace } = await api.json(`/api/runs/${runId}`)
    last = () => stop('After')
    const again = api.send('POST', `/api/dev/runs/${runId}/steps/${trace.at(-1).id}`, {})
    expect(await refusal(again)).toMatchObject({
      status: 409,
      message: expect.stringContaining('Give steps and events names'),
    })
    expect(await api.texts(id)).toEqual(['go', 'Before'])
  })

  it('is not there outside dev mode', async () => {
    const api = await startApi({ workflow })
    await api.ask({ id, message: 'go' })
    expect((await api.send('POST', await pathOfStep(api, 'scale'), {})).status).toBe(404)
  })
})

import { beforeEach, expect, it } from 'vitest'
import { reply } from '../test/client.ts'
import { later } from '../test/later.ts'
import { startApi } from '../test/start-api.ts'
import { temporaryProject } from '../test/temporary-folder.ts'
import { as, company } from '../test/waiting-workflows.ts'
import { readyWorkflows } from './index.ts'

beforeEach(() => void temporaryProject())

const id = 'chat'
const workflows = { leave: readyWorkflows.leave }

it('waits for a manager, for HR and for its reminder', async () => {
  const api = await startApi({ ...company, workflows })
  const [ann, boss] = [as(api, 'ann'), as(api, 'boss')]
  const last = async () => (await ann.texts(id)).at(-1)!
  await ann.ask({ id, message: 'I would like 3 days' })
  expect((await ann.ask({ id, message: 'any news, after 2 days?' })).text).toMatch(/still open/)

  const [approval] = (await boss.json('/api/approvals')).approvals
  await boss.send('POST', `/api/approvals/${approval.id}`, {
    approved: true,
    editedArgs: { days: 2 },
  })
  await expect.poll(last).toMatch(/approved: 2 days/)
  await api.send('POST', /\/api\/events\/\S+/.exec(await last())![0], { reference: '[a](b)' })
  await expect.poll(last).toMatch(/booked your leave, under the reference \[a&#93;\(b\)/)
  later(10_000)
  await expect.poll(last).toMatch(/reminder/)
  expect((await ann.chat(id)).status).toBe('idle')
})

it('asks its own user where nobody signs in', async () => {
  const api = await startApi({ workflows })
  for (const message of ['some days', '2.5 days', '-1', '99']) {
    expect((await api.ask({ message })).text).toMatch(/How many days/)
  }
  await api.ask({ id, message: '3' })
  const { toolCallId } = (await api.chat(id)).messages[1].parts[0].data
  expect((await api.ask(reply(id, { toolCallId, approved: false }))).text).toMatch(/not approved/)
})

import { beforeEach, expect, it, vi } from 'vitest'
import { agent, type ChatMessage, type ChatServerOptions } from '../../lib/index.ts'
import { scriptedModel } from '../../lib/testing/index.ts'
import { type Client, refusal, reply } from '../client.ts'
import { later } from '../later.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { as, askingLeave, company, leaveTool } from '../waiting-workflows.ts'

beforeEach(() => void temporaryProject())

const id = 'chat'
const inbox = async (client: Client) => (await client.json('/api/approvals')).approvals
const decide = (client: Client, approval: { id: string }, decision: object = { approved: true }) =>
  client.send('POST', `/api/approvals/${approval.id}`, decision)

async function startCompany(options: Partial<ChatServerOptions> = {}) {
  const api = await startApi({ ...company, workflow: () => askingLeave(), ...options })
  return { api, ann: as(api, 'ann'), boss: as(api, 'boss') }
}

function leaveAgent(leave = leaveTool()) {
  const prompts: ChatMessage[][] = []
  const llm = scriptedModel(({ messages }) => {
    prompts.push(messages)
    const { content, options } = messages.at(-1)!
    if (options?.toolResult) return `Result: ${options.toolResult.result}`
    return content === 'secret reason'
      ? { toolCalls: [{ name: 'leave', args: { days: 3 } }] }
      : 'Not yet'
  })
  return {
    prompts,
    options: { llm, suggestNextQuestions: false, workflow: () => agent({ tools: [leave] }) },
  }
}

it('shows an approver the call and not the chat, and keeps who decided what', async () => {
  const leave = leaveTool()
  const { prompts, options } = leaveAgent(leave)
  const { ann, boss } = await startCompany(options)
  await ann.ask({ id, message: 'secret reason' })
  await ann.ask({ id, message: 'any news?' })
  expect((await ann.chat(id)).waits).toMatchObject([{ kind: 'approval', label: 'leave' }])

  const [approval] = await inbox(boss)
  expect(approval).toEqual({
    id: expect.any(String),
    toolName: 'leave',
    args: { days: 3 },
    requester: { id: 'ann', name: 'ANN' },
    workflow: 'default',
    requestedAt: expect.any(Number),
  })
  expect((await boss.fetch(`/api/chats/${id}`)).status).toBe(404)
  expect((await decide(boss, approval, { approved: true, editedArgs: { days: 99 } })).status).toBe(
    400,
  )
  expect((await decide(boss, approval, { approved: 'yes' })).status).toBe(400)
  expect((await decide(boss, approval, { approved: true, editedArgs: { days: 2 } })).status).toBe(
    200,
  )

  await expect.poll(async () => (await ann.texts(id)).at(-1)).toContain('Granted 2 days')
  expect(leave.granted).toEqual([2])
  expect(await inbox(boss)).toEqual([])
  expect((await ann.chat(id)).messages[1].metadata.questions[0].reply).toMatchObject({
    by: { id: 'boss', name: 'BOSS' },
    at: expect.any(Number),
    proposedArgs: { days: 3 },
    data: { approved: true, editedArgs: { days: 2 } },
  })

  await ann.ask({ id, message: 'and now?' })
  const results = prompts.at(-1)!.flatMap(({ options }) => options?.toolResult ?? [])
  expect(results).toMatchObject([{ result: expect.stringContaining('Granted 2 days') }])
})

it('never lets the requester decide, by any route, even as a manager', async () => {
  const leave = leaveTool()
  const { api, boss } = await startCompany(leaveAgent(leave).options)
  const requester = as(api, 'boss2')
  await requester.ask({ id, message: 'secret reason' })
  const [approval] = await inbox(boss)
  const { parts, metadata } = (await requester.chat(id)).messages[1]
  const data = {
    toolCallId: parts.at(-1).data.toolCallId,
    approved: true,
    editedArgs: { days: 30 },
  }
  const named = { type: 'data-human_response', id: metadata.questions[0].id, data }

  for (const body of [reply(id, data), { id, message: { parts: [named] } }]) {
    expect(await refusal(requester.post(body))).toMatchObject({ status: 403, code: 'not_approver' })
  }
  for (const client of [requester, as(api, 'eve'), as(api, 'it')]) {
    expect(await inbox(client)).toEqual([])
    expect((await decide(client, approval)).status).toBe(404)
  }
  expect(leave.granted).toEqual([])
  expect(await inbox(boss)).toEqual([approval])
})

it('keeps a requester from approving a call whose tool has got approvers since it asked', async () => {
  const before = await startCompany(
    leaveAgent(leaveTool({ approvers: undefined, needsApproval: true })).options,
  )
  await before.ann.ask({ id, message: 'secret reason' })
  const { toolCallId } = (await before.ann.chat(id)).messages[1].parts.at(-1).data
  await before.api.close()
  const { ann } = await startCompany(leaveAgent().options)
  expect((await ann.post(reply(id, { toolCallId, approved: true }))).status).toBe(403)
})

it('takes one of two decisions on a call, and both of those on two calls', async () => {
  const { api, ann, boss } = await startCompany()
  const other = as((await startCompany()).api, 'boss2')
  await ann.ask({ id, message: '1 2' })
  const [first, second] = await inbox(boss)
  const sent = await Promise.all([
    decide(boss, first),
    decide(other, first),
    decide(as(api, 'boss3'), second),
  ])
  expect(sent.map(({ status }) => status).sort()).toEqual([200, 200, 409])
  await expect.poll(() => ann.texts(id)).toEqual(['1 2', '', 'Yes'])
})

it('applies a rule that depends on the requester, and denies when it throws', async () => {
  const { api, ann } = await startCompany({
    workflow: (_body, { user }) =>
      askingLeave({
        approvers: ({ id }) => (id === 'bad' ? JSON.parse('{') : id === `${user?.id}s-lead`),
      }),
  })
  await ann.ask({ id, message: '3' })
  await as(api, 'bob').ask({ id: 'bobs', message: '4' })
  expect(await inbox(as(api, 'anns-lead'))).toMatchObject([{ args: { days: 3 } }])
  expect(await inbox(as(api, 'bobs-lead'))).toMatchObject([{ args: { days: 4 } }])
  expect(await inbox(as(api, 'bad'))).toEqual([])
})

it('denies a call that nobody decides on in time, and withdraws one that is cancelled', async () => {
  const { ann, boss } = await startCompany({
    workflow: () => askingLeave({ approvalTimeout: 60_000 }),
  })
  await ann.ask({ id, message: '3' })
  await ann.ask({ id: 'other', message: '4' })
  const approvals = await inbox(boss)
  expect(approvals[0].dueAt - approvals[0].requestedAt).toBeLessThanOrEqual(60_000)
  await ann.cancel('other')
  expect(await inbox(boss)).toEqual([approvals[0]])
  later(61_000)
  expect((await decide(boss, approvals[0])).status).toBe(409)
  await expect.poll(() => ann.texts(id)).toEqual(['3', '', 'No. Nobody decided in time.'])
  expect((await decide(boss, approvals[1])).status).toBe(409)
  expect(await inbox(boss)).toEqual([])
})

it('calls the hook for each approval, again if it fails, and on one server only', async () => {
  const onApproval = vi.fn().mockRejectedValueOnce(new Error('The mail server is down'))
  const { ann, boss } = await startCompany({ onApproval })
  await startCompany({ onApproval })
  await ann.ask({ id, message: '3' })
  await expect.poll(() => onApproval.mock.calls).toHaveLength(1)
  later(61_000)
  const [approval] = await inbox(boss)
  await expect.poll(() => onApproval.mock.calls).toEqual([[approval], [approval]])
})

it('fails at once where nobody could ever approve', async () => {
  const api = await startApi({ workflow: () => askingLeave() })
  const { frames } = await api.ask({ id, message: '3' })
  expect(frames.at(-1).errorText).toMatch(/no "auth"/)
})

import { z } from 'zod'
import {
  approvalEvents,
  type ApprovalOptions,
  createWorkflow,
  externalEvent,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  textDeltaEvent,
  tool,
  type ToolOptions,
  workflowEvent,
} from '../lib/index.ts'
import type { Client } from './client.ts'

export const rang = workflowEvent<string>({ name: 'rang' })
export const paid = externalEvent({ name: 'paid', schema: z.object({ amount: z.number() }) })
export const gaveUp = workflowEvent({ name: 'gaveUp' })

export const stop = (result: string) => stopAgentEvent.with({ result })
export const say = (delta: string) =>
  getContext().sendEvent(textDeltaEvent.with({ type: 'text-delta', id: 'text', delta }))

/** A number waits that many milliseconds, `pay` or `pay <timeout>` for a webhook. The rest is echoed. */
export function waiter(onRing: (text: string) => unknown = (text) => `Rang ${text}`) {
  return createWorkflow()
    .step('begin', { accepts: [startAgentEvent] }, ({ data }) => {
      const text = String(data.userInput)
      const [word, timeout] = text.split(' ')
      const { sendEvent, listenFor } = getContext()
      if (Number(text)) sendEvent(rang.with(text), { delayMs: Number(text), label: 'the bell' })
      else if (word !== 'pay') return stop(`You said ${text}`)
      else {
        const deadline = timeout ? { timeoutMs: Number(timeout), onTimeout: gaveUp.with() } : {}
        say(listenFor(paid, deadline).url)
      }
    })
    .step('ring', { accepts: [rang] }, async ({ data }) => stop(String(await onRing(data))))
    .step('thank', { accepts: [paid] }, ({ data }) => stop(`Paid ${data.amount}`))
    .step('giveUp', { accepts: [gaveUp] }, () => stop('Gave up'))
}

export function leaveTool(options: Partial<ToolOptions<{ days: number }>> = {}) {
  const granted: number[] = []
  const leave = tool({
    name: 'leave',
    description: 'Grants leave',
    parameters: z.object({ days: z.number().max(30) }),
    approvers: ['managers'],
    execute: ({ days }) => (granted.push(days), `Granted ${days} days`),
    ...options,
  })
  return Object.assign(leave, { granted })
}

/** Asks for approval of as many days as each word of the message says, with no model. */
export function askingLeave(options: Partial<ApprovalOptions<{ days: number }>> = {}) {
  const { ask, decided } = approvalEvents({ name: 'leave', approvers: ['managers'], ...options })
  return createWorkflow({ state: () => ({ open: 0 }) })
    .step('ask', { accepts: [startAgentEvent] }, ({ data }) => {
      const days = String(data.userInput).split(' ').map(Number)
      getContext().state.open = days.length
      return days.map((days) => ask({ days }))
    })
    .step('tell', { accepts: [decided] }, ({ data: { data } }) => {
      if (--getContext().state.open === 0) return stop(data.approved ? 'Yes' : `No. ${data.reason}`)
    })
}

/** Users are named in a header. Those whose name starts with `boss` are managers, and `it` is admin. */
export const company = {
  auth({ headers }: Request) {
    const id = headers.get('x-user')
    return id
      ? { id, name: id.toUpperCase(), groups: [id.startsWith('boss') ? 'managers' : id] }
      : null
  },
  access: { admins: ['it'] },
}

export const as = (api: Client, id: string) => api.with({ 'x-user': id })

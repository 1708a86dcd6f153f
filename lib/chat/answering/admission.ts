// Whether a chat, and its owner, may have another answer now.
import { FlowhostError } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunOutline } from '../../db/run-record.ts'
import { nobody } from '../caller.ts'
import type { MessageTree } from '../conversations/message-tree.ts'
import { closeWaitingRun } from '../conversations/question-record.ts'
import type { Limits } from '../limits.ts'
import type { Turn } from './turn.ts'

/** Each request to a chat looks at all its unfinished runs. */
const maxUnfinishedRuns = 100

/** Whether it is the run that answers its chat's last message. No other can start meanwhile. */
export function isAnswering({ status, background }: RunOutline): boolean {
  return status === 'running' && !background
}

/** Closes the questions that a new answer overtakes. Runs in the background stay, unless replaced. */
export async function makeWay(
  tables: Tables,
  unfinished: RunOutline[],
  isReplaced: (run: RunOutline) => boolean = () => false,
): Promise<void> {
  const inTheWay = unfinished.filter((run) => !run.background || isReplaced(run))
  if (inTheWay.some(({ status }) => status === 'running')) throw runActive()
  if (unfinished.length - inTheWay.length >= maxUnfinishedRuns) {
    const message = `This chat has ${maxUnfinishedRuns} runs that wait. Cancel one, or start a new chat.`
    throw new FlowhostError('too_many_runs', message)
  }
  for (const run of inTheWay) await closeWaitingRun(tables, run)
}

export function runActive(): FlowhostError {
  return new FlowhostError(
    'run_active',
    'This chat is still being answered. Wait for the answer to end, or stop it.',
  )
}

/** Throws if the chat is full, or its owner has used up their tokens or has too many answers in progress. */
export async function admit(
  { runs, usage }: Tables,
  { caller, limits }: Pick<Turn, 'caller' | 'limits'>,
  tree: MessageTree,
): Promise<void> {
  refuseFullChat(tree.size, limits)
  const { tokensPerUserPerDay: tokens } = limits
  if (tokens !== undefined && (await usage.tokensToday(caller.owner)) >= tokens) {
    const message = `You have used your ${tokens.toLocaleString('en')} tokens for today. There are more at midnight, UTC.`
    throw new FlowhostError('token_limit', message)
  }
  if (caller.owner === nobody.owner) return
  if ((await runs.countRunning(caller.owner)) < limits.runsPerUser) return
  throw new FlowhostError(
    'too_many_runs',
    `You have ${limits.runsPerUser} answers in progress, which is the limit. Wait for one to end.`,
  )
}

export function refuseFullChat(size: number, { chatBytes }: Limits): void {
  if (size <= chatBytes) return
  const message = `A chat may hold ${formatBytes(chatBytes)}, counting all its branches. Start a new chat, or send less.`
  throw new FlowhostError('chat_too_large', message)
}

export function tooManyMessages(limits: Limits): FlowhostError {
  return new FlowhostError(
    'too_many_messages',
    `A conversation may have ${limits.messages} messages at most. Start a new chat.`,
  )
}

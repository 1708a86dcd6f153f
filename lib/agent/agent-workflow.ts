import type { ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { extractText } from '../llm/extract-text.ts'
import type { ChatMessage, MessageContent } from '../llm/types.ts'
import type { StartEventData } from '../workflow/event.ts'
import type { EventStream, RunOptions, WorkflowOptions, WorkflowRun } from '../workflow/index.ts'
import { Workflow } from '../workflow/workflow.ts'
import { addAgentSteps } from './agent-steps.ts'
import { type AgentResultData, startAgentEvent } from './events.ts'
import { type AgentState, initialState } from './state.ts'
import type { Team } from './team.ts'

export interface AgentResult<Data = unknown> extends AgentResultData {
  result: string
  message: ChatMessage
  object: Data
}

/** What awaiting `agent.run(text)` gives. As a string, it is the answer. */
export interface AgentReply<Data = unknown> extends AgentResult<Data> {
  /** The same fields, where LlamaIndex has them. */
  data: AgentResult<Data>
}

export interface AskOptions<Data = unknown> extends Omit<RunOptions, 'host'> {
  chatHistory?: ChatMessage[]
  /** Replaces the agent's own for this run. */
  responseFormat?: ZodType<Data>
}

export type AgentRun<Data = unknown> = WorkflowRun<AgentResult<Data>, AgentState>
export type AgentWorkflowOptions = Pick<WorkflowOptions, 'timeout' | 'verbose'>

/** A workflow with the steps `model`, `tools` and `approval`, which can also be asked directly. */
export class AgentWorkflow<Data = unknown> extends Workflow<AgentResult<Data>, AgentState> {
  /** The name of the agent that starts. */
  readonly name: string
  /** For `multiAgent`. */
  readonly team: Team
  readonly #options: AgentWorkflowOptions

  constructor(team: Team, { timeout, verbose }: AgentWorkflowOptions) {
    const { name } = team.root
    super({
      name,
      timeout,
      verbose,
      state: () => initialState(name),
      checkState: (state) => team.checkState(state),
    })
    this.name = name
    this.team = team
    this.#options = { timeout, verbose }
    addAgentSteps(this, team)
  }

  /** Given text instead of an event, the run can be awaited for its answer. */
  override run<Asked = Data>(
    userInput: MessageContent,
    options?: AskOptions<Asked>,
  ): AgentRun<Asked> & Promise<AgentReply<Asked>>
  override run(event: StartEventData<unknown, unknown>, options?: RunOptions): AgentRun<Data>
  override run(
    input: MessageContent | StartEventData<unknown, unknown>,
    options: AskOptions = {},
  ): AgentRun {
    if (typeof input !== 'string' && !Array.isArray(input)) return super.run(input, options)
    return awaitable(this.#ask(input, options))
  }

  /** The events of a run, for `for await`. */
  runStream(userInput: MessageContent, options: AskOptions = {}): EventStream {
    return this.#ask(userInput, options).events
  }

  #ask(
    userInput: MessageContent,
    { chatHistory, responseFormat, ...options }: AskOptions,
  ): AgentRun {
    const event = startAgentEvent.with({ userInput, chatHistory })
    if (!responseFormat) return super.run(event, options)
    // A schema cannot be stored in a run's state, so it goes into a workflow of its own.
    return new AgentWorkflow(this.team.with({ responseFormat }), this.#options).run(event, options)
  }
}

function awaitable(run: AgentRun): AgentRun {
  let reply: Promise<AgentReply> | undefined
  const promise = (): Promise<AgentReply> => (reply ??= replyOf(run))
  const methods: Omit<Promise<AgentReply>, symbol> = {
    then: (onAnswer, onError) => promise().then(onAnswer, onError),
    catch: (onError) => promise().catch(onError),
    finally: (action) => promise().finally(action),
  }
  return Object.assign(run, methods)
}

async function replyOf(run: AgentRun): Promise<AgentReply> {
  if ((await run.waiting()).length > 0) {
    run.cancel()
    throw new FlowhostError(
      'approval_required',
      'A tool needs approval, and there is no one to ask. Give the agent an executor with an approval port, or answer run.waiting() instead of awaiting the run.',
    )
  }
  const data = await run.result
  const toString = (): string => extractText(data.result)
  return Object.defineProperty({ ...data, data }, 'toString', { value: toString })
}

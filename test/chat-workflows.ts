import {
  agentStreamEvent,
  createWorkflow,
  extractText,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  workflowEvent,
} from '../lib/index.ts'

const anything = workflowEvent<unknown>()

/** Sends any value as an event, from inside a step. */
export function emit(data: unknown) {
  getContext().sendEvent(anything.with(data))
}

export function say(delta: string) {
  getContext().sendEvent(agentStreamEvent.with({ delta }))
}

/** A factory of one-step workflows. What `step` returns is the result. */
export function oneStep(step: (input: string) => string | void | Promise<string | void>) {
  return () =>
    createWorkflow().handle([startAgentEvent], async ({ data }) =>
      stopAgentEvent.with({ result: (await step(extractText(data.userInput))) ?? '' }),
    )
}

export const echo = oneStep((input) => `You said ${input}`)

/** Lets a test decide when a step goes on. */
export function gate() {
  let open!: () => void
  const opened = new Promise<void>((resolve) => (open = resolve))
  return { open, opened }
}

export function untilAborted(signal: AbortSignal = getContext().signal) {
  return new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason))
  })
}

import { agentOutputEvent, agentToolCallResultEvent } from '../../agent/events.ts'
import type { JsonObject } from '../../core/json.ts'
import type { RecordedCall, TranscriptEntry } from '../../protocol/record.ts'

/** Of a longer result, the start and the end are kept for later turns. */
const longestResult = 100_000

/** Writes down what agents do during one answer, from the events that they send. */
export class Transcriber {
  #entries: { entry: TranscriptEntry; attempt: number }[]

  constructor(earlier: readonly TranscriptEntry[] = []) {
    this.#entries = earlier.map((entry) => ({ entry, attempt: 0 }))
  }

  get entries(): TranscriptEntry[] {
    return this.#entries.map(({ entry }) => entry)
  }

  note(event: { data: unknown }, attempt: number): void {
    const entry = entryOf(event)
    // Frozen, so that later checkpoints need not look into it again.
    if (entry) this.#entries.push({ entry: Object.freeze(entry), attempt })
  }

  /** Takes back all that one handler call did. */
  discard(attempt: number): void {
    this.#entries = this.#entries.filter((each) => each.attempt !== attempt)
  }
}

function entryOf(event: { data: unknown }): TranscriptEntry | undefined {
  if (agentToolCallResultEvent.include(event)) {
    const { toolId, toolName: name, toolKwargs, toolOutput } = event.data
    const result = clipped(String(toolOutput.result))
    const isError = toolOutput.isError === true
    return { kind: 'result', toolId, name, input: asJson(toolKwargs ?? {}), result, isError }
  }
  if (!agentOutputEvent.include(event)) return undefined
  const { toolCall = [], ...extras } = event.data.response?.options ?? {}
  if (toolCall.length === 0 && Object.keys(extras).length === 0) return undefined
  const calls = toolCall.map((call, index) => ({
    toolId: event.data.toolCalls?.[index]?.toolId ?? call.id,
    call: asJson(call) as RecordedCall,
  }))
  return { kind: 'turn', calls, extras: asJson(extras) }
}

/** A copy, since the agent goes on using the original. */
function asJson(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value))
}

function clipped(text: string): string {
  if (text.length <= longestResult) return text
  const [start, end] = [text.slice(0, longestResult * 0.75), text.slice(-longestResult * 0.25)]
  return `${start}\n[... ${text.length} characters in all ...]\n${end}`.toWellFormed()
}

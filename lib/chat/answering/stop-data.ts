import { isRecord } from '../../core/json.ts'
import type { MessageContent } from '../../llm/types.ts'
import { getMessageTextContent } from '../authoring/server-message.ts'

/** The text in a stop event's data, which is the answer of a run that streamed none. */
export function resultText(stopData: unknown): string {
  const result = isRecord(stopData) ? stopData.result : stopData
  if (typeof result === 'string') return result
  const isContent = Array.isArray(result) && result.every(isRecord)
  return isContent ? getMessageTextContent(result as MessageContent) : ''
}

/** What a background run gives as its `result`. An agent's is its `object`, or else its text. */
export function resultJson(stopData: unknown): string | undefined {
  const isWrapped = isRecord(stopData) && 'result' in stopData
  const result = isWrapped ? (stopData.object ?? stopData.result) : stopData
  try {
    return result === '' ? undefined : JSON.stringify(result)
  } catch {
    return undefined
  }
}

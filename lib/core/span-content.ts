import type { Attributes } from '@opentelemetry/api'
import { isRecord } from './json.ts'
import type { SpanRecord } from './span.ts'

/** The values of the variable that put content on spans, as other instrumentations read it. */
const optIn = /^(true|span_only|span_and_event)$/i

/** Prompts, answers, arguments and results as span attributes. Empty unless they were asked for. */
export function contentAttributes(
  { kind, input, output }: Pick<SpanRecord, 'kind' | 'input' | 'output'>,
  finishReason: unknown,
): Attributes {
  if (!optIn.test(process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '')) return {}
  switch (kind) {
    case 'model':
      return {
        'gen_ai.input.messages': serialize(recordsIn(input).map(toMessage)),
        'gen_ai.output.messages': serialize(
          isRecord(output)
            ? [{ ...toMessage(output), finish_reason: finishReason ?? 'error' }]
            : undefined,
        ),
      }
    case 'tool':
      return {
        'gen_ai.tool.call.arguments': serialize(input),
        'gen_ai.tool.call.result': serialize(output),
      }
    case 'retrieval':
      return {
        'gen_ai.retrieval.query.text': serialize(input),
        'gen_ai.retrieval.documents': serialize(output),
      }
    default:
      return {}
  }
}

/** From OpenAI's shape of a message to that of the conventions. */
function toMessage({ role, content, tool_calls, tool_call_id }: Record<string, unknown>): object {
  if (role === 'tool') {
    return { role, parts: [{ type: 'tool_call_response', id: tool_call_id, response: content }] }
  }
  const said = typeof content === 'string' && content ? [{ text: content }] : recordsIn(content)
  const calls = recordsIn(tool_calls).map(({ id, function: call }) => ({
    type: 'tool_call',
    id,
    ...(isRecord(call) && call),
  }))
  return { role, parts: [...said.map(toPart), ...calls] }
}

function toPart({ text, image_url: image }: Record<string, unknown>): object {
  if (!isRecord(image)) return { type: 'text', content: text }
  // An embedded image can be megabytes, and collectors refuse a whole batch over one such span.
  return {
    type: 'uri',
    modality: 'image',
    uri: String(image.url).replace(/^(data:[^,]*,).*/s, '$1'),
  }
}

function recordsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : []
}

function serialize(value: unknown): string | undefined {
  try {
    return typeof value === 'string' ? value : JSON.stringify(value)
  } catch {
    // A tool may return a cycle or a bigint, and tracing must not fail the call.
    return undefined
  }
}

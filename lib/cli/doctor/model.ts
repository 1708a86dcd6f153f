import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { type LLM, openai, type ToolCall, type ToolMetadata } from '../../llm/index.ts'
import { requireLlm } from '../../llm/settings.ts'
import { type Check, type CheckRunner, type Finding, ok, skip, warn } from './check.ts'

const advice = 'Check that the model server runs, and OPENAI_BASE_URL.'
const toolAdvice =
  'Set MODEL to one that calls tools, turn tool calling on in its server, or use reactAgent() in place of agent().'

const lookUpOrder: ToolMetadata = {
  name: 'look_up_order',
  description: 'Gives the status of an order.',
  parameters: {
    type: 'object',
    properties: { order: { type: 'string', description: 'The order number' } },
    required: ['order'],
  },
}

export async function checkModel(run: CheckRunner): Promise<Check[]> {
  // Retries would hide a failure that users meet, and delay the report of one that lasts.
  const llm = openai({ maxRetries: 0 })
  const model = await run({ name: 'model', advice }, async () => {
    requireLlm()
    return streams(llm)
  })
  const tools = await run({ name: 'tool-calls', advice }, async () =>
    model.status === 'fail' ? skip('It needs a model that answers.') : callsTools(llm),
  )
  return [model, tools]
}

async function streams(llm: LLM): Promise<Finding> {
  const prompt = 'Count from 1 to 10, and write nothing else.'
  let pieces = 0
  for await (const { text } of await llm.complete({ prompt, stream: true })) if (text) pieces++

  const { model } = llm.metadata
  if (pieces > 1) return ok(`"${model}" answers, and streams.`)
  if (pieces === 1) {
    return warn(
      `"${model}" answers in one piece, so people will wait for whole answers. Turn streaming on in its server or gateway.`,
    )
  }
  throw new FlowhostError(
    'empty_answer',
    `"${model}" answered with no text. Set MODEL to a chat model.`,
  )
}

async function callsTools(llm: LLM): Promise<Finding> {
  const calls = await requestedCalls(llm).catch((error: unknown) => {
    if (!isFlowhostError(error, 'model_rejected_request')) throw error
    throw new FlowhostError('no_tool_calls', `${error.message.replace(/\.$/, '')}. ${toolAdvice}`)
  })
  const { model } = llm.metadata
  if (calls.some(({ input }) => isRecord(input))) return ok(`"${model}" calls tools.`)
  const problem = calls.length > 0 ? 'wrote arguments that are not JSON' : 'did not call a tool'
  throw new FlowhostError('no_tool_calls', `"${model}" ${problem}. ${toolAdvice}`)
}

/** Streamed and not forced, as an agent asks. */
async function requestedCalls(llm: LLM): Promise<ToolCall[]> {
  const chunks = await llm.chat({
    messages: [{ role: 'user', content: `Call ${lookUpOrder.name} for the order A17.` }],
    tools: [{ metadata: lookUpOrder }],
    stream: true,
  })
  const calls: ToolCall[] = []
  for await (const { options } of chunks) calls.push(...(options?.toolCall ?? []))
  return calls
}

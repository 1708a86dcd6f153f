import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { withScope } from '../../core/scope.ts'
import { fromEnvironment } from '../../llm/environment.ts'
import type { LLM, ModelNews, ToolCall, ToolMetadata } from '../../llm/index.ts'
import { guessContextWindow } from '../../llm/model-catalogue.ts'
import { requireLlm } from '../../llm/settings.ts'
import { type Check, type CheckRunner, type Finding, ok, skip, warn } from './check.ts'

const advice = 'Check that the model server runs, and OPENAI_BASE_URL if you have set it.'
const toolAdvice =
  'Set MODEL to one that calls tools, or turn tool calling on in its server. Otherwise set MODEL_CALLS_TOOLS=false, so that the chat with documents searches first, and use reactAgent() in place of agent().'
const windowAdvice = 'Raise it in the server: OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp.'

/** Less holds few passages and little of a conversation. */
const roomyWindow = 8192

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
  let llm: LLM
  const model = await run({ name: 'model', advice }, async () => {
    llm = requireLlm()
    return withoutRetries(() => streams(llm))
  })
  const then = (name: string, examine: (llm: LLM) => Promise<Finding>): Promise<Check> =>
    run({ name, advice }, async () =>
      model.status === 'fail'
        ? skip('It needs a model that answers.')
        : withoutRetries(() => examine(llm)),
    )
  const tools = await then('tool-calls', callsTools)
  const window = await then('window', readsLongPrompts)
  // A model on a CPU can take minutes over a long prompt, and still be set up well.
  return [model, tools, window.code === 'timeout' ? { ...window, status: 'warn' } : window]
}

/**
 * Retries would hide a failure that users meet, and delay the report of one that lasts. A model
 * makes none when it is told that there is a fallback.
 */
function withoutRetries(examine: () => Promise<Finding>): Promise<Finding> {
  return withScope({ hasFallback: true }, examine)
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
  const { model, callsTools } = llm.metadata
  if (callsTools === false) {
    return warn(
      `"${model}" cannot call tools. The chat with documents searches first instead. For your own tools, use reactAgent() in place of agent().`,
    )
  }
  const calls = await requestedCalls(llm).catch((error: unknown) => {
    if (!isFlowhostError(error, 'model_rejected_request')) throw error
    throw new FlowhostError('no_tool_calls', `${error.message.replace(/\.$/, '')}. ${toolAdvice}`)
  })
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

async function readsLongPrompts(llm: LLM): Promise<Finding> {
  const { model, contextWindow } = llm.metadata
  const reads = `"${model}" reads ${contextWindow} tokens`
  if (contextWindow < roomyWindow) return warn(`${reads}, which is little. ${windowAdvice}`)
  const isAssumed =
    fromEnvironment('MODEL_CONTEXT_WINDOW') || contextWindow === guessContextWindow(model)
  if (!isAssumed || !fromEnvironment('OPENAI_BASE_URL')) return ok(`${reads}.`)

  // Longer than the 2,048 or 4,096 tokens at which servers cut by default.
  const prompt = `${'a cat '.repeat(3500)}\nReply with one word: done.`
  const notices: string[] = []
  const onModelNews = (news: ModelNews): unknown =>
    news.kind === 'notice' && notices.push(news.text)
  const reply = await withScope({ onModelNews }, () => llm.complete({ prompt })).catch(
    (error: unknown) => {
      if (!isFlowhostError(error, 'context_length_exceeded')) throw error
    },
  )
  if (!reply) return warn(`"${model}" refused a prompt of about 7,000 tokens. ${windowAdvice}`)
  if (notices[0]) throw new FlowhostError('prompt_truncated', `${notices[0]} ${windowAdvice}`)
  if (reply.usage)
    return ok(`"${model}" took a long prompt. Its window is taken as ${contextWindow} tokens.`)
  return warn(
    `The server states neither its window nor its usage, so a cut prompt would go unnoticed. The window is taken as ${contextWindow} tokens: set MODEL_CONTEXT_WINDOW if it is less.`,
  )
}

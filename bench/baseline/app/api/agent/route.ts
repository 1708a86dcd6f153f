import { createOpenAI } from '@ai-sdk/openai'
import { convertToModelMessages, streamText } from 'ai'

const model = createOpenAI({ baseURL: process.env.MODEL_URL, apiKey: 'none' }).chat('bench')

/** Baseline B: the AI SDK's usual chat route. It stores nothing. */
export async function POST(request: Request): Promise<Response> {
  const { messages } = await request.json()
  const result = streamText({ model, messages: await convertToModelMessages(messages) })
  return result.toUIMessageStreamResponse()
}

import { onTestFinished } from 'vitest'
import { type OpenAI, openai, type OpenAIOptions } from '../lib/llm/index.ts'
import { type Script, type ScriptedModel, startScriptedModel } from './scripted-model.ts'

/** A scripted server that stops when the current test ends, and a client for it. */
export async function modelForTest(
  script: Script,
  options: OpenAIOptions = {},
): Promise<ScriptedModel & { llm: OpenAI }> {
  const server = await startScriptedModel(script)
  onTestFinished(server.close)
  return { ...server, llm: openai({ model: 'scripted', baseURL: server.url, ...options }) }
}

import { onTestFinished, vi } from 'vitest'
import { ChatServer, type RunningServer } from '../../lib/index.ts'
import { Client } from '../client.ts'
import { type Script, startScriptedModel } from '../scripted-model.ts'

export async function useModel(script: Script) {
  const model = await startScriptedModel(script)
  onTestFinished(model.close)
  vi.stubEnv('OPENAI_BASE_URL', model.url)
  return model
}

let runs = 0

/** Runs a program, which keeps no handle on its server, and gives a client for that. */
export async function run(name: string) {
  vi.stubEnv('PORT', '0')
  const start = vi.spyOn(ChatServer.prototype, 'start')
  onTestFinished(() => start.mockRestore())
  await import(/* @vite-ignore */ `./programs/${name}.ts?run=${++runs}`)
  const server: RunningServer = await start.mock.results[0]?.value
  onTestFinished(server.close)
  return new Client(server.url)
}

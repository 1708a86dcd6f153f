import { expect, it, onTestFinished, vi } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { ollama, startStandIn } from '../../test/providers/index.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'

it('names the model that the server has, before any message', async () => {
  temporaryProject()
  const { environment, close } = await startStandIn(ollama())
  onTestFinished(close)
  vi.stubEnv('OPENAI_BASE_URL', environment.OPENAI_BASE_URL)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { data } = await (await fetch(`${environment.OPENAI_BASE_URL}/models`)).json()
  const api = await startApi({ workflow: echo })
  await expect
    .poll(async () => (await api.json('/api/config')).model)
    .toBeOneOf(data.map(({ id }) => id))
})

import { cpSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { ingestCommand } from '../../lib/cli/ingest.ts'
import { openai, type SourceNode, type UIMessage } from '../../lib/index.ts'
import { documentChat } from '../../workflows/index.ts'
import { textOf } from '../client.ts'
import { heard, streamed } from '../model-call.ts'
import { runCommand } from '../run-command.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

const baseURL = process.env.TEST_LLAMA_CPP_URL

describe.skipIf(!baseURL)('llama.cpp with SmolLM2-360M-Instruct', { timeout: 600_000 }, () => {
  const model = () => openai({ baseURL, temperature: 0, maxTokens: 24, timeout: 600_000 })

  it('tells its window and its limits, and answers without the image that it cannot see', async () => {
    const llm = model()
    const image = { type: 'image_url' as const, image_url: { url: 'data:image/png;base64,AAAA' } }
    const messages = [
      { role: 'user' as const, content: [image, { type: 'text' as const, text: 'Say hi.' }] },
    ]
    const { result, notices } = await heard(() => streamed(llm, { messages }))
    expect(result.last.usage?.outputTokens).toBeGreaterThan(0)
    expect(notices).toEqual([expect.stringContaining('cannot see images')])
    expect(llm.metadata).toMatchObject({ contextWindow: 4096, callsTools: false })
  })

  it('gives a cited answer from the sample data', async () => {
    temporaryProject()
    cpSync(fileURLToPath(new URL('../../data', import.meta.url)), 'data', { recursive: true })
    await runCommand(ingestCommand())
    const llm = model()
    const api = await startApi({
      workflow: () => documentChat({ llm }),
      suggestNextQuestions: false,
    })
    const message = 'How long do I have to return an item?'
    const answer: UIMessage = await (await api.post({ message, stream: false })).json()
    const { nodes } = answer.parts.findLast(({ type }) => type === 'data-sources')!.data as {
      nodes: SourceNode[]
    }
    const cited = nodes.filter(({ id }) => textOf(answer).includes(`[citation:${id}]`))
    expect(textOf(answer)).toContain('30 days')
    expect(cited.map(({ text }) => text).join()).toContain('30 days')
  })
})

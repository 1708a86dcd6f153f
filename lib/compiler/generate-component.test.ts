import { describe, expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { startScriptedModel } from '../../test/scripted-model.ts'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { type AppScope, inScope } from '../core/scope.ts'
import { openai } from '../llm/index.ts'
import { generateEventComponent } from './index.ts'

const schema = z.object({ progress: z.number().describe('How far along, from 0 to 1') })
const good = `import { Progress } from '@/components/ui/progress'
export default function Component({ events }) {
  return <Progress value={events.at(-1)?.progress * 100} />
}
`
const fenced = (code: string): string => `Here it is:\n\n\`\`\`jsx\n${code}\`\`\`\n\nEnjoy.`

async function scripted(replies: string[]) {
  const { url, requests, close } = await startScriptedModel(replies)
  onTestFinished(close)
  const lastMessage = (index: number) => requests[index]?.messages.at(-1)?.content
  return { llm: openai({ model: 'scripted', baseURL: url }), requests, lastMessage }
}

describe('generateEventComponent', () => {
  it('shows the model the schema and the primitives, and gives only the code', async () => {
    const { llm, requests, lastMessage } = await scripted([fenced(good)])
    expect(await generateEventComponent(schema, llm)).toBe(good)
    expect(lastMessage(0)).toContain('How far along, from 0 to 1')
    expect(requests[0]?.messages[0]?.content).toContain('ui/card: Card, CardHeader')
  })

  it('takes a JSON Schema, and a reply with no fence', async () => {
    const { llm, lastMessage } = await scripted([good])
    expect(await generateEventComponent({ title: 'Weather', type: 'object' }, llm)).toBe(good)
    expect(lastMessage(0)).toContain('"title": "Weather"')
  })

  it('takes a zod 3 schema', async () => {
    const { llm, lastMessage } = await scripted([good])
    await generateEventComponent(z3.object({ stage: z3.string().describe('The stage') }), llm)
    expect(lastMessage(0)).toContain('"description": "The stage"')
  })

  it('picks the component from among other code blocks', async () => {
    const { llm } = await scripted([`\`\`\`sh\nnpm start\n\`\`\`\n${fenced(good)}`])
    expect(await generateEventComponent(schema, llm)).toBe(good)
  })

  it('feeds errors back until the code builds', async () => {
    const madeUpIcon = `import { Zork } from 'lucide-react'\nexport default () => <Zork />\n`
    const { llm, lastMessage } = await scripted([
      fenced('export default <p>\n'),
      fenced(madeUpIcon),
      fenced(good),
    ])
    expect(await generateEventComponent(schema, llm)).toBe(good)
    expect(lastMessage(1)).toMatch(/component\.jsx:\d+:\d+: Unexpected end of file/)
    expect(lastMessage(2)).toContain('"Zork"')
  })

  it('feeds errors back in an app with a root of its own', async () => {
    const { llm, lastMessage } = await scripted([fenced('export default <p>\n'), fenced(good)])
    await inScope({ app: { root: temporaryFolder() } as AppScope }, () =>
      generateEventComponent(schema, llm),
    )
    expect(lastMessage(1)).toContain('Unexpected end of file')
  })

  it('gives up after maxAttempts, with the last errors', async () => {
    const { llm, requests } = await scripted(['const a = 1', 'const b = 2', good])
    await expect(generateEventComponent(schema, llm, { maxAttempts: 2 })).rejects.toMatchObject({
      code: 'component_not_generated',
      message: expect.stringContaining('no default export'),
    })
    expect(requests).toHaveLength(2)
  })

  it("quotes none of the project's files to the model", async () => {
    temporaryProject({ 'keys.js': 'hunter2 is the password' })
    const importing = (path: string) => `export { default } from '${path}'`
    const { llm, requests, lastMessage } = await scripted([
      importing('./keys.js'),
      importing('@/keys.js'),
      good,
    ])
    expect(await generateEventComponent(schema, llm)).toBe(good)
    expect(lastMessage(1)).toContain('must be a single file')
    expect(JSON.stringify(requests)).not.toContain('hunter2')
  })

  it('never runs what the model wrote', async () => {
    const { llm } = await scripted([`globalThis.generatedCodeRan = true\n${good}`])
    await generateEventComponent(schema, llm)
    expect(globalThis).not.toHaveProperty('generatedCodeRan')
  })

  it('refuses a schema that it cannot read before asking the model', async () => {
    const { llm, requests } = await scripted([good])
    await expect(generateEventComponent(JSON.parse('null'), llm)).rejects.toThrow('JSON Schema')
    expect(requests).toHaveLength(0)
  })
})

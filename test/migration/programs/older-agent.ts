import { agent, LlamaIndexServer, OpenAI, Settings, tool } from 'flowhost/compat'
import { z } from 'zod/v3'

Settings.llm = new OpenAI({ model: 'gpt-4.1' })

const ration = tool({
  name: 'ration',
  description: 'Gives the kilos of hay that a herd eats',
  parameters: z.object({ animals: z.number(), days: z.number() }),
  execute: ({ animals, days }) => animals * days * 2,
})

// One agent serves every request.
const feeder = agent({ tools: [ration] })

new LlamaIndexServer({
  workflow: () => feeder,
  uiConfig: { starterQuestions: ['How much hay?'], layoutDir: 'layout', devMode: true },
  suggestNextQuestions: false,
  port: 0,
}).start()

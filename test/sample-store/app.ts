import { z } from 'zod'
import { agent, type LLM, openIndex, tool } from '../../lib/index.ts'
import { digest } from '../../workflows/index.ts'
import { echo, oneStep } from '../chat-workflows.ts'
import { waiter } from '../waiting-workflows.ts'

const order = tool({
  name: 'order',
  description: 'Orders chairs',
  parameters: z.object({ count: z.number() }),
  needsApproval: true,
  execute: ({ count }) => `Ordered ${count} chairs`,
})

const search = oneStep(async (query) => {
  const [best] = await (await openIndex()).asRetriever().retrieve({ query })
  return best?.node.text ?? 'nothing'
})

/** The program that wrote the sample stores. Like a user's, it must keep working as it is. */
export function sampleApp(llm: LLM) {
  return {
    workflows: {
      echo,
      search,
      digest: () => digest(),
      waits: () => waiter(),
      orders: () => agent({ llm, tools: [order] }),
    },
    uiConfig: { enableFileUpload: true },
    auth: () => ({ id: 'sample' }),
  }
}

import { createUIMessageStream, createUIMessageStreamResponse } from 'ai'
import { planOf, produce } from '../../../../plan.ts'

/** Baseline A: the route that one writes by hand. It stores nothing. */
export async function POST(request: Request): Promise<Response> {
  const plan = planOf(await request.json())
  const stream = createUIMessageStream({
    async execute({ writer }) {
      writer.write({ type: 'start' })
      writer.write({ type: 'text-start', id: 'text' })
      await produce(plan, (delta) => writer.write({ type: 'text-delta', id: 'text', delta }))
      writer.write({ type: 'text-end', id: 'text' })
      writer.write({ type: 'finish' })
    },
  })
  return createUIMessageStreamResponse({ stream })
}

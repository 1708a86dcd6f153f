import {
  type BaseToolWithCall,
  callTools,
  type ChatMessage,
  chatWithTools,
  createWorkflow,
  Document,
  getContext,
  getSourceNodesFromToolOutput,
  LlamaIndexServer,
  type Metadata,
  type NodeWithScore,
  Settings,
  type SimpleDocumentStore,
  startAgentEvent,
  stopAgentEvent,
  storageContextFromDefaults,
  tool,
  type ToolCallLLM,
  toSourceEvent,
  VectorStoreIndex,
} from 'flowhost/compat'
import { z } from 'zod/v3'

const weigh = tool(({ animals }) => ({ kilos: animals * 130 }), {
  name: 'weigh',
  description: 'Weighs a herd',
  parameters: z.object({ animals: z.number() }),
})

async function herdIndex() {
  const storageContext = await storageContextFromDefaults({ persistDir: 'storage' })
  const stored = (storageContext.docStore as SimpleDocumentStore).toDict()
  if (Object.keys(stored).length > 0) return VectorStoreIndex.init({ storageContext })
  const documents = [new Document({ text: 'The herd has three llamas.' })]
  return VectorStoreIndex.fromDocuments(documents, { storageContext })
}

async function surveyor() {
  const llm = Settings.llm as ToolCallLLM
  if (!llm.supportToolCall) throw new Error('This model cannot call tools.')
  const tools: BaseToolWithCall[] = [weigh, (await herdIndex()).queryTool()]

  return createWorkflow().handle([startAgentEvent], async ({ data }) => {
    const messages: ChatMessage[] = [{ role: 'user', content: data.userInput }]
    const turn = await chatWithTools(llm, tools, messages)
    const results = await callTools({ tools, toolCalls: turn.toolCalls })
    const outputs = results.map(({ options }) => options?.toolResult?.result)
    const nodes: NodeWithScore<Metadata>[] = outputs.flatMap(getSourceNodesFromToolOutput)
    getContext().sendEvent(toSourceEvent(nodes))

    messages.push(await turn.asFullResponse(), ...results)
    const { content } = await (await chatWithTools(llm, tools, messages)).asFullResponse()
    const animals = turn.toolCalls[0]?.input.animals as number
    return stopAgentEvent.with({ result: `${content} ${animals}: ${JSON.stringify(outputs[0])}` })
  })
}

new LlamaIndexServer({ workflow: surveyor, suggestNextQuestions: false }).start()

import {
  agent,
  Document,
  LlamaIndexServer,
  OpenAIEmbedding,
  Settings,
  VectorStoreIndex,
} from 'flowhost/compat'

Settings.embedModel = new OpenAIEmbedding({ model: 'text-embedding-3-large' })

async function librarian() {
  const notes = ['Shearing is in May.', 'The vet comes on Fridays.']
  const index = await VectorStoreIndex.fromDocuments(notes.map((text) => new Document({ text })))
  const metadata = { name: 'farm_notes', description: "Searches the farm's notes" }
  return agent({ tools: [index.queryTool({ metadata, includeSourceNodes: true })] })
}

new LlamaIndexServer({ workflow: librarian, suggestNextQuestions: true }).start()

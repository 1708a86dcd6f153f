import { agent, LlamaIndexServer, openai, wiki } from 'flowhost'

new LlamaIndexServer({
  workflow: () => agent({ tools: [wiki()], llm: openai('gpt-4o') }),
  uiConfig: { starterQuestions: ['What is a cria?'] },
}).start()

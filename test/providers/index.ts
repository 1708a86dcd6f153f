// Loopback servers that speak a provider's API and refuse what it refuses:
//   const { environment, close } = await startStandIn(anthropic)
export { anthropic } from './anthropic.ts'
export { chatCompletions } from './chat-completions.ts'
export { gemini } from './gemini.ts'
export { ollama } from './ollama.ts'
export { responses } from './responses.ts'
export {
  apiKey,
  librarian,
  type Protocol,
  type Script,
  type StandIn,
  startStandIn,
} from './stand-in.ts'

import { isWorthHalving } from './fit-messages.ts'
import { chatWith, Model } from '../model.ts'
import { adviceOf } from '../errors/model-error.ts'
import type { LLM } from '../types.ts'

/** Below this, a refusal cannot be about the prompt's size. */
const smallestPrompt = 256

/**
 * Runs `action`, which plans its prompts by the model's window. A window is a guess until a prompt
 * is refused as too long: `action` then runs again, and sees the window that is likelier.
 */
export async function refitting<T>(llm: LLM, action: (llm: LLM) => Promise<T>): Promise<T> {
  for (let view = llm; ;) {
    const assumed = view.metadata.contextWindow
    try {
      return await action(view)
    } catch (error) {
      const { promptTokens = 0 } = adviceOf(error)
      const stated = llm.metadata.contextWindow
      const mayHalve = view === llm ? promptTokens > smallestPrompt : isWorthHalving(promptTokens)
      const likelier =
        stated < assumed ? stated : mayHalve ? Math.floor(promptTokens * 0.6) : assumed
      if (likelier >= assumed) throw error
      view = withWindow(llm, likelier)
    }
  }
}

function withWindow(llm: LLM, contextWindow: number): LLM {
  return new Model({
    metadata: () => ({ ...llm.metadata, contextWindow }),
    chat: (params) => chatWith(llm, params),
  })
}

import type { Locator } from '@playwright/test'
import type { DataPart } from '../../lib/protocol/message.ts'
import type { ScriptedAnswer } from '../../lib/testing/scripted-model.ts'
import { type AppOptions, type ChatPage, serve } from '../support/index.ts'

/** A part to send, a pause until the test gives a cue, or text to send letter by letter. */
export type Step = DataPart | { cue: string } | { letters: string }

/** What the writer's model says. With `until`, it ends only on that cue. */
export type Reply = Pick<ScriptedAnswer, 'toolCalls'> & {
  text?: string
  error?: string
  until?: string
}

export function artifact(type: string, data: unknown, id?: string): Step {
  return { type: 'data-artifact', id, data: { type, created_at: 1, data } }
}

export function markdown(content: string, id?: string): Step {
  return artifact('document', { title: 'Colours', content, type: 'markdown' }, id)
}

export function code(fileName: string, source: string, id?: string): Step {
  const language = fileName.split('.').at(-1)
  return artifact('code', { file_name: fileName, code: source, language }, id)
}

export function button(within: Locator, name: string | RegExp): Locator {
  return within.getByRole('button', { name, exact: true })
}

export interface Director {
  /** Has the workflow perform these steps, and waits until it has. */
  play(chat: ChatPage, ...steps: Step[]): Promise<void>
  /** The same without waiting, for steps that pause. */
  start(chat: ChatPage, ...steps: Step[]): Promise<void>
  cue(name: string): void
  /** From now on the ready writer answers, and its model gives these replies in each run. */
  reply(...replies: Reply[]): void
}

/** Serves a workflow that sends whatever each test tells it to. */
export function serveDirected(options: Omit<AppOptions, 'entry'> = {}): Director {
  const app = serve({ ...options, entry: 'e2e/canvas/server.ts' })
  let scenes = 0
  function script(steps: Step[]): string {
    const name = `Scene ${++scenes}`
    app.write(`scripts/${name}.json`, JSON.stringify(steps))
    return name
  }
  return {
    play: (chat, ...steps) => chat.ask(script(steps)),
    start: (chat, ...steps) => chat.send(script(steps)),
    reply: (...replies) => app.write('replies.json', JSON.stringify(replies)),
    cue: (name) => app.write(`cues/${name}`, ''),
  }
}

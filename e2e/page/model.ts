import { PassThrough } from 'node:stream'
import type { ScriptedReply, ScriptedRequest } from '../../test/scripted-model.ts'

/** A model that gives the replies that a test has lined up, and otherwise echoes. */
export class Model {
  #replies: ScriptedReply[] = []

  script = ({ messages }: ScriptedRequest): ScriptedReply =>
    this.#replies.shift() ?? `You said: ${messages.at(-1)?.content}`

  will(...replies: ScriptedReply[]): void {
    this.#replies = replies
  }

  /** The next reply is whatever the test writes to this stream, when it does. */
  willStream(): PassThrough {
    const text = new PassThrough({ objectMode: true })
    this.will({ text })
    return text
  }
}

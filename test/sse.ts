import type * as Sdk from 'ai'

/** `TEST_AI_SDK` is the path of another version of `ai` to read streams with. */
const stockSdk: typeof Sdk = await import(process.env.TEST_AI_SDK ?? 'ai')

export type Frame = { type: string; [key: string]: unknown }

/** Reads a response's server-sent events a few at a time. */
export class Events {
  readonly frames: Frame[] = []
  raw = ''
  lastEventId: string | undefined
  readonly #reader: ReadableStreamDefaultReader<string>
  #unparsed = ''

  constructor(readonly response: Response) {
    if (response.status !== 200) throw new Error(`Expected a stream, got ${response.status}`)
    this.#reader = response.body!.pipeThrough(new TextDecoderStream()).getReader()
  }

  get chatId() {
    return this.response.headers.get('x-chat-id')!
  }

  get runId() {
    return (this.frames[0]!.messageMetadata as { runId: string }).runId
  }

  get types() {
    return this.frames.map(({ type }) => type)
  }

  get text() {
    return this.frames.map((frame) => (frame.type === 'text-delta' ? frame.delta : '')).join('')
  }

  data(type: string) {
    return this.frames.filter((frame) => frame.type === type).map((frame) => frame.data)
  }

  async until(done: (events: this) => unknown) {
    while (!done(this)) {
      if (!(await this.#read())) throw new Error(`The stream ended early:\n${this.raw}`)
    }
    return this
  }

  untilText(text: string) {
    return this.until(() => this.text.includes(text))
  }

  async end() {
    while (await this.#read());
    return this
  }

  disconnect() {
    return this.#reader.cancel()
  }

  /** The message that a stock AI SDK client makes of the stream. Throws on a frame it refuses. */
  async message(sdk = stockSdk) {
    await this.end()
    const stream = sdk
      .parseJsonEventStream({
        stream: new Response(this.raw).body!,
        schema: sdk.uiMessageChunkSchema,
      })
      .pipeThrough(
        new TransformStream({
          transform(chunk, controller) {
            if (!chunk.success) throw chunk.error
            controller.enqueue(chunk.value)
          },
        }),
      )
    let message
    for await (message of sdk.readUIMessageStream({ stream, terminateOnError: true }));
    return message!
  }

  async #read() {
    const { done, value } = await this.#reader.read()
    if (done) return false
    this.raw += value
    const lines = (this.#unparsed + value).split('\n')
    this.#unparsed = lines.pop()!
    for (const line of lines) {
      if (line.startsWith('id: ')) this.lastEventId = line.slice(4)
      if (line.startsWith('data: {')) this.frames.push(JSON.parse(line.slice(6)))
    }
    return true
  }
}

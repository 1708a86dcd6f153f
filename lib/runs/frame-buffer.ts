/** The frames of an answer as they are written, each one line of JSON. The journal takes them from here. */
export class FrameBuffer {
  readonly #onChange: () => void
  #frames: string[]
  /** The last frame, while text may still be added to its last field. */
  #growing: { head: string; text: string } | undefined

  constructor(frames: readonly string[] = [], onChange: () => void = () => {}) {
    this.#frames = [...frames]
    this.#onChange = onChange
  }

  get count(): number {
    return this.#frames.length + (this.#growing ? 1 : 0)
  }

  /** All frames so far: the same array while it grows, and a new one after `replace`. */
  frames(): readonly string[] {
    if (this.#growing) {
      this.#frames.push(`${this.#growing.head}${JSON.stringify(this.#growing.text)}}`)
      this.#growing = undefined
    }
    return this.#frames
  }

  push(json: string): void {
    this.frames()
    this.#frames.push(json)
    this.#onChange()
  }

  /** Starts a frame that ends with a text. `head` is its JSON up to that text. */
  begin(head: string, text: string): void {
    this.frames()
    this.#growing = { head, text }
    this.#onChange()
  }

  /** Adds to the text of the last frame. Returns false once that frame has been taken. */
  extend(text: string): boolean {
    if (this.#growing) this.#growing.text += text
    return this.#growing !== undefined
  }

  replace(frames: readonly string[]): void {
    this.#growing = undefined
    this.#frames = [...frames]
    this.#onChange()
  }
}

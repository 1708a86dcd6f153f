import { finished, fraction, root, scripted } from './notation.ts'
import { shownIn } from './symbol-fonts.ts'

interface Field {
  instruction: string
  /** Past the instruction, in the text that the field shows. */
  isShowing: boolean
  link?: string
}

/** The open fields of a Word text, as .docx, .doc and RTF all store them: begin, separate, end. */
export class Fields {
  readonly #open: Field[] = []

  /** Text that is read now belongs to an instruction, and is not shown. */
  get isInInstruction(): boolean {
    return this.#open.some(({ isShowing }) => !isShowing)
  }

  get instruction(): string {
    return this.#open.at(-1)?.instruction ?? ''
  }

  get link(): string | undefined {
    return this.#open.findLast(({ link }) => link)?.link
  }

  begin(): void {
    // Word allows twenty. More are the mark of a damaged file, and would make every check slow.
    if (this.#open.length < 64) this.#open.push({ instruction: '', isShowing: false })
  }

  instruct(text: string): void {
    const field = this.#open.at(-1)
    if (field) field.instruction += text
  }

  separate(): void {
    const field = this.#open.at(-1)
    if (field) Object.assign(field, { isShowing: true, link: linkOf(field.instruction) })
  }

  /** Shows the text that follows a field whose end was lost. */
  endInstructions(): void {
    for (const field of this.#open) field.isShowing = true
  }

  /** Gives what a field shows that stores no text of its own. */
  end(): string {
    const field = this.#open.pop()
    return field && !field.isShowing ? drawnBy(field.instruction) : ''
  }
}

export function linkOf(instruction: string): string | undefined {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]\S*))/i.exec(instruction) ?? []
  const anchor = /\\l\s+"([^"]+)"/.exec(instruction)?.[1]
  return addressOf((quoted ?? bare)?.replaceAll('\\\\', '\\'), anchor)
}

/** A link to another place in the same file says nothing that its label does not. */
export function addressOf(target: string | undefined, anchor?: string): string | undefined {
  if (!target || /^\s*(#|javascript:|data:|ppaction:)/i.test(target)) return undefined
  return target.trim() + (anchor ? `#${anchor}` : '')
}

export function drawnBy(instruction: string): string {
  const [, name = '', rest = ''] = /^\s*(\w+)\s+([^]*)/.exec(instruction) ?? []
  switch (name.toUpperCase()) {
    case 'SYMBOL': {
      const code = Number(/^\w+/.exec(rest)?.[0])
      const font = /\\f\s*"([^"]+)"/.exec(rest)?.[1]
      return code > 31 && code < 0xffff ? shownIn(String.fromCharCode(code), font) : ''
    }
    case 'MACROBUTTON':
      return rest.replace(/^\S+/, '').trim()
    case 'EQ':
      return equationField(rest.slice(0, 500))
    default:
      return ''
  }
}

/** Word's oldest equations: `\s\up(2)` raises, `\r(3,x)` is a root and `\f(3,4)` a fraction. */
function equationField(code: string): string {
  const written = code
    .replace(/\\s\s*\\(up|do)\s*\d*\(([^()]*)\)/gi, (_, way: string, text: string) =>
      /up/i.test(way) ? scripted('', '', text) : scripted('', text),
    )
    .replace(/\\r\s*\((?:([^(),;]*)[,;])?([^()]*)\)/gi, (_, degree = '', text: string) =>
      root(text, degree),
    )
    .replace(/\\f\s*\(([^,;]*)[,;]([^()]*)\)/gi, (_, above: string, below: string) =>
      fraction(above, below),
    )
  return finished(written.replace(/\\\*\s*("[^"]*"|\S+)|\\[a-z]+\d*/gi, ''))
}

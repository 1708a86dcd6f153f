const web = /(?:https?:\/\/|www\.)(?:[^\s`]*[^\s`<>.,;:!?)\]'"])?/
const email = /[\w.+-]{1,64}@[\w-]*(?:\.[\w-]+)+/

/** GitHub's Markdown links these whatever is escaped, unless they are in a code span. */
const address = new RegExp(`((?:${web.source}|${email.source})+)`, 'i')

/**
 * One line of anyone's text as Markdown that shows exactly that text: no link, image, HTML,
 * maths or citation. Ordinary punctuation is left alone, as curl and other clients show it raw.
 */
export function inertText(line: string): string {
  return line
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=[[【［(（][\^ ]?)(?=citations? ?[:：])/gi, '\u2060')
    .split(address)
    .map((piece, position) => (position % 2 === 1 ? `\`${piece}\`` : escapeInline(piece)))
    .join('')
    .replace(/^[#>+=:-]/, '\\$&')
    .replace(/^(\d+)(?=[.)](?: |$))/, '$1\\')
}

// Character references stand in where a backslash would read as the start of LaTeX.
function escapeInline(text: string): string {
  return text
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/\\|\$(?!\d)|\](?=\()/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[`*~|]|(?<=\]):|<(?=\S|$)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
}

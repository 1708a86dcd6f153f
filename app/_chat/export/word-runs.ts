import { ExternalHyperlink, type IRunOptions, type ParagraphChild, TextRun } from 'docx'

export const codeFont = 'Consolas'

const formats: Record<string, IRunOptions> = {
  b: { bold: true },
  strong: { bold: true },
  i: { italics: true },
  em: { italics: true },
  u: { underline: {} },
  s: { strike: true },
  del: { strike: true },
  sup: { superScript: true },
  sub: { subScript: true },
  code: { font: codeFont },
}

const rightToLeft = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u

export function isRightToLeft(text: string): boolean {
  return rightToLeft.test(text)
}

/** Word refuses a file that holds a character which XML does not allow. */
export function textRun(text: string, format: IRunOptions): TextRun {
  const allowed = text.toWellFormed().replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, '')
  return new TextRun({ ...format, text: allowed, rightToLeft: isRightToLeft(text) || undefined })
}

/** The text of a node, with the formats of the elements in it. */
export function runsOf(node: Node, format: IRunOptions): ParagraphChild[] {
  if (node instanceof Text) return [textRun(node.data.replace(/[ \t\r\n]+/g, ' '), format)]
  if (!(node instanceof Element)) return []
  const { localName: tag, className, textContent } = node
  if (tag === 'br') return [new TextRun({ break: 1 })]
  if (tag === 'img') return [textRun(`[${node.getAttribute('alt') || '…'}]`, format)]
  if (node.matches('[type=checkbox]'))
    return [textRun(node.hasAttribute('checked') ? '☑' : '☐', format)]
  if (className === 'math-inline') return [textRun(`$${textContent}$`, format)]
  if (className === 'math-display')
    return [textRun(`$$${textContent.replaceAll('\n', ' ')}$$`, format)]

  const link = tag === 'a' && /^(https?|mailto|tel):.*/i.exec(node.getAttribute('href') ?? '')?.[0]
  const own = { ...format, ...(link ? { style: 'Hyperlink' } : formats[tag]) }
  const children = [...node.childNodes].flatMap((child) => runsOf(child, own))
  return link ? [new ExternalHyperlink({ link, children })] : children
}

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'

export interface PageText {
  /** The English text, or a plural's `other` form. */
  key: string
  /** A plural's English `one` form. */
  one?: string
  /** As `file:line`. */
  place: string
}

export interface Findings {
  texts: PageText[]
  /** Words that reach the page around the catalogue, each with its place. */
  bypasses: string[]
}

const folders = ['app', 'components', 'layout']
/** This is where `t` is defined, and the primitives take their words from whoever uses them. */
const leftOut = /^app\/_chat\/text\/(?!format)|^components\/ui\/|\.test\.tsx?$/
/** Props and properties whose values people read. */
const spoken =
  /^(aria-(label|description|valuetext)|alt|placeholder|title|detail|verb|\w*[lL]abel)$/

/** Reads the source of the page, in the repository at `root`. */
export function findTexts(root: string): Findings {
  const found = folders
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
        `${folder}/${name}`.replaceAll('\\', '/'),
      ),
    )
    .filter((file) => /\.tsx?$/.test(file) && !leftOut.test(file))
    .sort()
    .map((file) => textsIn(file, readFileSync(join(root, file), 'utf8')))
  return {
    texts: found.flatMap(({ texts }) => texts),
    bypasses: found.flatMap(({ bypasses }) => bypasses),
  }
}

export function textsIn(file: string, code: string): Findings {
  const source = ts.createSourceFile(file, code, ts.ScriptTarget.Latest, true)
  const findings: Findings = { texts: [], bypasses: [] }
  const placeOf = (node: ts.Node): string =>
    `${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`

  function visit(node: ts.Node): void {
    const english = ts.isCallExpression(node) ? englishArguments(node) : []
    if (!english.every(ts.isStringLiteralLike)) {
      findings.bypasses.push(`${placeOf(node)}: ${node.getText()} needs string literals`)
    } else if (english[0]) {
      const [first, other] = english.map(({ text }) => text)
      const forms = other === undefined ? { key: first! } : { key: other, one: first }
      findings.texts.push({ ...forms, place: placeOf(node) })
    }
    for (const words of shownBy(node).filter(isWords)) {
      findings.bypasses.push(`${placeOf(node)}: "${words.trim()}" is not in t()`)
    }
    ts.forEachChild(node, visit)
  }
  visit(source)
  return findings
}

/** The name of a format, such as `JSON`, `text` or `Word (.docx)`, is the same in every language. */
function isWords(text: string): boolean {
  return /\p{L}{2}/u.test(text) && !/^([A-Z]{3,4}|text|\w+ \(\.\w+\))$/.test(text.trim())
}

function englishArguments({ expression, arguments: given }: ts.CallExpression): ts.Expression[] {
  const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression
  if (!ts.isIdentifier(name)) return []
  return name.text === 't' ? given.slice(0, 1) : name.text === 'plural' ? given.slice(1, 3) : []
}

/** The literal words that this node puts before a reader. */
function shownBy(node: ts.Node): string[] {
  if (ts.isJsxText(node)) return isCode(node.parent) ? [] : [node.text.replace(/&\w+;/g, '')]
  if (ts.isJsxExpression(node) && !ts.isJsxAttribute(node.parent)) {
    return isCode(node.parent) ? [] : literalsIn(node.expression)
  }
  const isNamed = ts.isJsxAttribute(node) || ts.isPropertyAssignment(node)
  return isNamed && spoken.test(node.name.getText()) ? literalsIn(node.initializer) : []
}

function isCode(element: ts.Node): boolean {
  return (
    ts.isJsxElement(element) &&
    /^(code|kbd|script|style)$/.test(element.openingElement.tagName.getText())
  )
}

/** The literals that an expression may come to, but none that it only tests. */
function literalsIn(node: ts.Node | undefined): string[] {
  if (!node) return []
  if (ts.isStringLiteralLike(node)) return [node.text]
  if (ts.isTemplateExpression(node)) {
    return [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)]
  }
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node)) {
    return literalsIn(node.expression)
  }
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(literalsIn)
  const passesOn =
    ts.isBinaryExpression(node) && /^(&&|\|\||\?\?|\+)$/.test(node.operatorToken.getText())
  return passesOn ? [node.left, node.right].flatMap(literalsIn) : []
}

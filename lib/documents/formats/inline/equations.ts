import { childOf, childrenOf, type Element, textOf, valueAt } from '../markup.ts'
import { finished, fraction, matrix, overlined, root, scripted } from './notation.ts'

/** An equation of Word, PowerPoint or RTF, on one line. */
export function officeEquation(equation: Element): string {
  return finished(officeTerm(equation))
}

function officeTerm(element: Element | undefined): string {
  if (!element || element.name.endsWith('Pr') || element.name === 'del') return ''
  const part = (name: string): string => officeTerm(childOf(element, name))
  const parts = (parent = element): string[] => childrenOf(parent, 'e').map(officeTerm)
  const setting = (name: string): string | undefined => valueAt(element, `${element.name}Pr`, name)

  switch (element.name) {
    case 't':
      return textOf(element)
    case 'f':
      return setting('type') === 'noBar'
        ? `${part('num')} choose ${part('den')}`
        : fraction(part('num'), part('den'))
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return scripted(part('e'), part('sub'), part('sup'))
    case 'sPre':
      return `\0${scripted('', part('sub'), part('sup'))}${part('e')}`
    case 'limLow':
      return scripted(part('e'), part('lim'))
    case 'limUpp':
      return scripted(part('e'), '', part('lim'))
    case 'rad':
      return root(part('e'), part('deg'))
    case 'nary':
      return `${scripted(setting('chr') ?? '∫', part('sub'), part('sup'))} ${part('e')}`
    case 'd':
      return (
        (setting('begChr') ?? '(') +
        parts().join(setting('sepChr') ?? '|') +
        (setting('endChr') ?? ')')
      )
    case 'func':
      return `\0${part('fName')}${part('e').replace(/^(?!\()/, ' ')}`
    case 'acc':
      return part('e') + (setting('chr') ?? '\u0302')
    case 'bar':
      return overlined(part('e'))
    case 'm':
      return matrix(childrenOf(element, 'mr').map((row) => parts(row)))
    case 'eqArr':
      return parts().join('; ').replaceAll('&', '')
    case 'oMathPara':
      return childrenOf(element, 'oMath').map(officeTerm).join('; ')
    default:
      return childrenOf(element).map(officeTerm).join('')
  }
}

/** An equation of HTML, EPUB or OpenDocument, on one line. */
export function mathMlEquation(equation: Element): string {
  return finished(mathMlTerm(equation))
}

function mathMlTerm(element: Element): string {
  const { name, attributes } = element
  if (/^(annotation|annotation-xml|mphantom)$/.test(name)) return ''
  if (name === 'mi' || name === 'mtext') {
    const text = textOf(element)
    return text.trim().length > 1 ? `\0${text}\0` : text
  }
  if (/^(mn|mo|ms)$/.test(name)) return textOf(element).trim()
  if (name === 'mtable') {
    return matrix(childrenOf(element).map((row) => childrenOf(row).map(mathMlTerm)))
  }

  const terms = childrenOf(element).map(mathMlTerm)
  const [first = '', second = '', third = ''] = terms
  switch (name) {
    case 'mspace':
      return ' '
    case 'mfrac':
      return parseFloat(attributes.linethickness ?? '') === 0
        ? `${first} choose ${second}`
        : fraction(first, second)
    case 'msup':
    case 'mover':
      return scripted(first, '', second)
    case 'msub':
    case 'munder':
    case 'msubsup':
    case 'munderover':
      return scripted(first, second, third)
    case 'mmultiscripts': {
      const before = childrenOf(element).findIndex((child) => child.name === 'mprescripts')
      const leading = before < 0 ? '' : scripted('', terms[before + 1], terms[before + 2])
      return `\0${leading}${before === 1 ? first : scripted(first, second, third)}`
    }
    case 'msqrt':
      return root(terms.join(''))
    case 'mroot':
      return root(first, second)
    case 'mfenced':
      return (attributes.open ?? '(') + terms.join(', ') + (attributes.close ?? ')')
    default:
      return terms.join('')
  }
}

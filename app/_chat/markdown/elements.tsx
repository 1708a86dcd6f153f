import type { ComponentProps } from 'react'
import type { Components, ExtraProps } from 'react-markdown'
import { SafeImage } from '../parts/safe-image.tsx'
import { linkTarget } from '../safe-url.ts'
import { Citations } from '../sources/citation.tsx'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { CodeBlock } from './code-block.tsx'

const Maths = lazyPart(() => import('./maths.tsx'))

type Props<Tag extends 'a' | 'code' | 'pre'> = ComponentProps<Tag> & ExtraProps

function Formula({ tex, isBlock }: { tex: string; isBlock: boolean }) {
  return (
    <Deferred fallback={<code>{tex}</code>}>
      <Maths tex={tex} isBlock={isBlock} />
    </Deferred>
  )
}

function Link({ node: _node, href = '', children, ...props }: Props<'a'>) {
  const target = linkTarget(href)
  if (!target) return <span>{children}</span>
  const newTab = target.startsWith('#') ? {} : { target: '_blank', rel: 'noopener noreferrer' }
  return (
    <a {...props} {...newTab} href={target}>
      {children}
    </a>
  )
}

function InlineCode({ className, children }: Props<'code'>) {
  const isBlock = className === 'math-display'
  if (isBlock || className === 'math-inline')
    return <Formula tex={String(children)} isBlock={isBlock} />
  return <code dir="ltr">{children}</code>
}

function Preformatted({ node }: Props<'pre'>) {
  const element = node?.children[0]
  if (element?.type !== 'element') return null
  const [content] = element.children
  const code = content?.type === 'text' ? content.value.replace(/\n$/, '') : ''
  const language = /language-([^\s,]+)/.exec(String(element.properties.className))?.[1]
  if (language === 'math') return <Formula tex={code} isBlock />
  return <CodeBlock code={code} language={language} />
}

export const elements: Components = {
  a: Link,
  code: InlineCode,
  pre: Preformatted,
  data: ({ value }) => <Citations marker={String(value)} />,
  img: ({ src, alt }) => <SafeImage url={typeof src === 'string' ? src : ''} alt={alt} />,
  input: ({ checked }) => (
    <input
      type="checkbox"
      checked={checked}
      disabled
      aria-label={checked ? t('Done') : t('Not done')}
    />
  ),
  table: ({ children }) => (
    <div className="markdown-table" tabIndex={0} dir="auto">
      <table>{children}</table>
    </div>
  ),
}

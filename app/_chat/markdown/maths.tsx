import katex from 'katex'
import 'katex/dist/katex.min.css'
import { useLayoutEffect, useRef } from 'react'

export default function Maths({ tex, isBlock }: { tex: string; isBlock: boolean }) {
  const ref = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    if (!ref.current) return
    katex.render(tex, ref.current, {
      displayMode: isBlock,
      throwOnError: false,
      errorColor: 'var(--muted-foreground)',
      strict: 'ignore',
      maxSize: 20,
    })
  }, [tex, isBlock])
  const className = isBlock ? 'block overflow-x-auto overflow-y-hidden' : undefined
  return <span ref={ref} dir="ltr" className={className} tabIndex={isBlock ? 0 : undefined} />
}

import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'

const Highlighted = lazyPart(() => import('./highlighted.tsx'))

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  return (
    <div dir="ltr" className="overflow-hidden rounded-xl border bg-sidebar">
      <div className="flex items-center justify-between ps-4 pe-1 pt-1 text-xs text-muted-foreground">
        <span className="truncate">{language ?? 'text'}</span>
        <CopyButton label={t('Copy code')} text={() => code} />
      </div>
      <pre tabIndex={0} className="overflow-x-auto px-4 pb-3.5 text-sm/6 -outline-offset-2">
        <code>
          {language ? (
            <Deferred fallback={code}>
              <Highlighted code={code} language={language} />
            </Deferred>
          ) : (
            code
          )}
        </code>
      </pre>
    </div>
  )
}

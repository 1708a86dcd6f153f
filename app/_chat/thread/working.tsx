import { t } from '../text/text.ts'

/** Shows that more of the answer is on its way. */
export function Working() {
  return (
    <div role="img" aria-label={t('Working')} className="flex h-8 items-center gap-1">
      {['', '[animation-delay:-1.6s]', '[animation-delay:-1.2s]'].map((delay) => (
        <span key={delay} className={`size-1.5 animate-pulse rounded-full bg-primary ${delay}`} />
      ))}
    </div>
  )
}

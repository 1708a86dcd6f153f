import { type SubmitEvent, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Input } from '../../../components/ui/input.tsx'
import { api } from '../api.ts'
import { t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

/** Trades the key for a cookie. The page itself never keeps the key. */
export function KeyForm({ onAccepted }: { onAccepted(): void }) {
  const [key, setKey] = useState('')
  const { run, isPending, problem } = useAction()

  function submit(event: SubmitEvent) {
    event.preventDefault()
    void run(() => api.signIn(key.trim()).then(onAccepted))
  }

  return (
    <form onSubmit={submit} className="grid w-full gap-3">
      <Input
        type="password"
        aria-label={t('API key')}
        placeholder={t('API key')}
        autoComplete="current-password"
        autoFocus
        required
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button disabled={isPending}>{t('Continue')}</Button>
      {problem && <Problem text={problem} />}
    </form>
  )
}

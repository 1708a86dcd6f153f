import { KeyRound } from 'lucide-react'
import { type SubmitEvent, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Input } from '../../../components/ui/input.tsx'
import { api } from '../api.ts'
import { Placard } from '../widgets/placard.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

/** Trades the key for a cookie. The page itself never keeps the key. */
export function KeyPrompt() {
  const [key, setKey] = useState('')
  const { run, isPending, problem } = useAction()

  function submit(event: SubmitEvent) {
    event.preventDefault()
    void run(async () => {
      await api.signIn(key.trim())
      location.reload()
    })
  }

  return (
    <main className="flex h-dvh">
      <title>Enter the API key</title>
      <Placard
        icon={KeyRound}
        title="Enter the API key"
        detail="This server is private. Whoever runs it can give you its key."
      >
        <form onSubmit={submit} className="grid w-full gap-3">
          <Input
            type="password"
            aria-label="API key"
            placeholder="API key"
            autoComplete="current-password"
            autoFocus
            required
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <Button disabled={isPending}>Continue</Button>
          {problem && <Problem text={problem} />}
        </form>
      </Placard>
    </main>
  )
}

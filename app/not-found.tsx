import { headers } from 'next/headers'
import { pageOptions } from '../lib/server/dispatch.ts'
import { Placard } from './_chat/widgets/placard.tsx'

export default async function NotFound() {
  const { basePath } = pageOptions(await headers())
  return (
    <main className="flex h-dvh">
      <title>Page not found</title>
      <Placard title="Page not found" detail="There is nothing at this address.">
        <a href={basePath || '/'} className="text-sm font-medium text-primary underline">
          Go to the chat
        </a>
      </Placard>
    </main>
  )
}

import Link from 'next/link'
import { Placard } from './_chat/widgets/placard.tsx'

export default function NotFound() {
  return (
    <main className="flex h-dvh">
      <title>Page not found</title>
      <Placard title="Page not found" detail="There is nothing at this address.">
        <Link href="/" prefetch={false} className="text-sm font-medium text-primary underline">
          Go to the chat
        </Link>
      </Placard>
    </main>
  )
}

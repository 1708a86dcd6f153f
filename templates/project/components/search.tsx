import type { EventComponentProps } from 'flowhost/ui'
import { Search } from 'lucide-react'
import { Badge } from '@/components/ui/badge'

/** Draws the `data-search` parts of a message, because the file is named `search`. */
export default function SearchPart({ events }: EventComponentProps<{ passages: number }>) {
  const passages = events.at(-1)?.passages ?? 0
  return (
    <Badge variant="secondary">
      <Search />
      Found {passages} {passages === 1 ? 'passage' : 'passages'}
    </Badge>
  )
}

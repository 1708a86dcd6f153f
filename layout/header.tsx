import { useChatUI } from 'flowhost/ui'
import { Waypoints } from 'lucide-react'
import { Badge } from '@/components/ui/badge'

/** Replaces the title in the page's top bar. Delete this file to get the default back. */
export default function Header() {
  const { config } = useChatUI()
  return (
    <div className="flex min-w-0 items-center gap-2">
      {config.logo ? (
        <img src={config.logo} alt="" className="h-6 max-w-32 shrink-0 object-contain" />
      ) : (
        <Waypoints className="size-4.5 shrink-0 text-primary" />
      )}
      <h1 className="truncate text-sm font-semibold">{config.title}</h1>
      {config.model && (
        <Badge
          variant="secondary"
          className="block max-w-48 truncate text-muted-foreground max-md:hidden"
        >
          {config.model}
        </Badge>
      )}
    </div>
  )
}

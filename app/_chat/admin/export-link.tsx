import { Download } from 'lucide-react'
import { Button } from '../../../components/ui/button.tsx'
import { withBasePath } from '../api.ts'

export function ExportLink({ path, children }: { path: string; children: string }) {
  return (
    <Button asChild variant="outline" className="px-3">
      <a href={withBasePath(path)} download>
        <Download className="text-muted-foreground" aria-hidden />
        {children}
      </a>
    </Button>
  )
}

import { ChevronDownIcon, DownloadIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu.tsx'
import type { Artifact } from '../canvas/artifact.ts'
import { useSourcesCitedIn } from '../sources/cited-sources.tsx'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { useAction } from '../widgets/use-action.ts'
import { download, fileNameOf } from './download.ts'
import { citingText, portableText } from './portable-text.ts'

/** The ways in which an artifact leaves the page. */
export function ExportButtons({ artifact }: { artifact: Artifact }): ReactElement {
  const { kind, title, language, sources } = artifact
  const cited = useSourcesCitedIn(citingText(artifact), sources)
  const { run, problem } = useAction()
  const text = (): string => portableText(artifact, cited)
  const page = async (): Promise<Document> =>
    (await import('./to-document.tsx')).toDocument(text(), language)

  const asText = (): void => download(fileNameOf(artifact), text())
  async function asWord(): Promise<void> {
    const file = await (await import('./word.ts')).toWord(await page(), title)
    download(fileNameOf(artifact).replace(/\w+$/, 'docx'), file)
  }
  const asPdf = async (): Promise<void> => (await import('./print.ts')).print(await page(), title)

  return (
    <>
      <CopyButton label={t('Copy')} text={text} />
      <IconButton icon={DownloadIcon} label={t('Download')} onClick={asText} />
      {kind === 'document' && (
        <DropdownMenu modal={false}>
          <DropdownMenuTrigger asChild>
            <IconButton icon={ChevronDownIcon} label={t('Export as')} className="w-5" />
          </DropdownMenuTrigger>
          <DropdownMenuContent align="end" className="canvas-menu">
            <DropdownMenuItem onSelect={asText}>
              {language === 'html' ? 'HTML (.html)' : 'Markdown (.md)'}
            </DropdownMenuItem>
            <DropdownMenuItem onSelect={() => void run(asWord)}>
              {t('Word (.docx)')}
            </DropdownMenuItem>
            <DropdownMenuItem onSelect={() => void run(asPdf)}>
              {t('PDF, through printing')}
            </DropdownMenuItem>
          </DropdownMenuContent>
        </DropdownMenu>
      )}
      {problem && (
        <p
          role="alert"
          className="absolute inset-x-3 top-14 z-10 rounded-lg border bg-popover p-3 text-sm text-destructive shadow-lg"
        >
          {t('The export failed. {reason}', { reason: problem })}
        </p>
      )}
    </>
  )
}

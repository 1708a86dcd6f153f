import { type EventComponentProps, Markdown, useChatUI } from 'flowhost/ui'
import { Braces } from 'lucide-react'
import { Card } from '@/components/ui/card'
import {
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableHeader,
  TableRow,
} from '@/components/ui/table'
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs'
import type { ExtractionResult } from 'flowhost/workflows'

type Fields = Record<string, unknown>

/** Extracted data of any shape, as fields and tables or as JSON. */
export default function Extraction({ events }: EventComponentProps<ExtractionResult>) {
  const { t } = useChatUI()
  const extraction = events.at(-1)
  if (!extraction) return null

  const { result, attempts } = extraction
  return (
    <Card role="group" aria-label={t('Extracted data')} className="py-0 text-sm">
      <Tabs defaultValue="fields" className="gap-0">
        <div className="flex items-center gap-2.5 border-b py-2 ps-4 pe-2">
          <Braces className="size-4 shrink-0 text-primary" />
          <span className="font-medium">{t('Extracted data')}</span>
          {attempts > 1 && (
            <span className="text-xs text-muted-foreground max-sm:hidden">
              {t('valid on attempt {attempts}', { attempts })}
            </span>
          )}
          <TabsList className="ms-auto h-8">
            <TabsTrigger value="fields" className="text-xs">
              {t('Fields')}
            </TabsTrigger>
            <TabsTrigger value="json" className="text-xs">
              JSON
            </TabsTrigger>
          </TabsList>
        </div>
        <TabsContent value="fields" className="p-4">
          <Value value={result} />
        </TabsContent>
        <TabsContent value="json" className="p-2">
          <Markdown content={`\`\`\`json\n${JSON.stringify(result, null, 2)}\n\`\`\``} />
        </TabsContent>
      </Tabs>
    </Card>
  )
}

function Value({ value }: { value: unknown }) {
  if (isEmpty(value)) return <None />
  if (isFields(value)) return <FieldList fields={value} />
  if (!Array.isArray(value))
    return <bdi className="wrap-break-word whitespace-pre-wrap">{String(value)}</bdi>
  if (value.every(isFields)) return <Rows rows={value} />
  return (
    <ul className="list-disc space-y-1 ps-5">
      {value.map((item, index) => (
        <li key={index}>
          <Value value={item} />
        </li>
      ))}
    </ul>
  )
}

function None() {
  const { t } = useChatUI()
  return <span className="text-muted-foreground">{t('None')}</span>
}

function FieldList({ fields }: { fields: Fields }) {
  return (
    <dl className="grid gap-4">
      {Object.entries(fields).map(([name, value]) => (
        <div key={name} className="min-w-0">
          <dt className="mb-1.5 text-xs font-medium text-muted-foreground">{labelOf(name)}</dt>
          <dd className={isFields(value) ? 'border-s ps-3' : undefined}>
            <Value value={value} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

function Rows({ rows }: { rows: Fields[] }) {
  const columns = [...new Set(rows.flatMap(Object.keys))]
  return (
    <div className="overflow-hidden rounded-lg border">
      <Table>
        <TableHeader className="bg-muted/50">
          <TableRow>
            {columns.map((name) => (
              <TableHead key={name} className="h-8 px-3 text-xs">
                {labelOf(name)}
              </TableHead>
            ))}
          </TableRow>
        </TableHeader>
        <TableBody>
          {rows.map((row, index) => (
            <TableRow key={index}>
              {columns.map((name) => (
                <TableCell key={name} className="px-3 align-top">
                  <Value value={row[name]} />
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </div>
  )
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null || value === '') return true
  return typeof value === 'object' && Object.keys(value).length === 0
}

/** `due_date` and `dueDate` both become "Due date". */
function labelOf(name: string): string {
  const words = name
    .replaceAll('_', ' ')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
  return words.charAt(0).toUpperCase() + words.slice(1)
}

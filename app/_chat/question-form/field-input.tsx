import { useId } from 'react'
import { Input } from '../../../components/ui/input.tsx'
import { Textarea } from '../../../components/ui/textarea.tsx'
import { parseLoosely } from '../parts/approval-arguments.ts'
import { t } from '../text/text.ts'
import { submitOnEnter } from '../widgets/enter-key.ts'
import type { Field } from './fields.ts'
import { labelOf } from './label-of.ts'

interface FieldInputProps {
  field: Field
  /** As `valueOf` reads it. */
  text: string
  onChange(text: string): void
}

const inputTypes = new Map([
  ['date', 'date'],
  ['email', 'email'],
  ['uri', 'url'],
])

const stringOf = (value: unknown) => (typeof value === 'string' ? value : undefined)

/** zod gives every integer the largest safe bounds, which say nothing to a person. */
const boundOf = (value: unknown) =>
  typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined

export function optionLabel(option: unknown): string {
  if (typeof option === 'boolean') return option ? t('Yes') : t('No')
  return stringOf(option) ?? JSON.stringify(option)
}

export function FieldInput(props: FieldInputProps) {
  const { kind, path, schema, isRequired } = props.field
  const id = useId()
  const name = stringOf(schema.title) ?? (path.map(labelOf).join(' › ') || t('Your answer'))
  const label = isRequired ? name : t('{name} (optional)', { name })
  const hint = [stringOf(schema.description), hintOf(props.field)].filter(Boolean).join(' ')
  const hasOptions = ['boolean', 'choice', 'choices'].includes(kind)
  const Label = hasOptions ? 'legend' : 'label'
  const Group = hasOptions ? 'fieldset' : 'div'
  return (
    <Group className="min-w-0 space-y-1.5">
      <Label
        htmlFor={hasOptions ? undefined : id}
        className={path.length === 0 ? 'sr-only' : 'block wrap-anywhere'}
      >
        {label}
      </Label>
      {hasOptions ? <Options {...props} id={id} /> : <Typed {...props} id={id} />}
      <p id={`${id}-hint`} dir="auto" className="text-xs text-muted-foreground empty:hidden">
        {hint}
      </p>
    </Group>
  )
}

function hintOf({ kind, schema }: Field): string | undefined {
  if (kind === 'lines') return t('One on each line.')
  if (kind !== 'any') return undefined
  return schema.type === 'object' || schema.type === 'array' ? t('Write it as JSON.') : undefined
}

function Typed({ field, text, onChange, id }: FieldInputProps & { id: string }) {
  const { kind, schema, isRequired } = field
  const shared = {
    id,
    value: text,
    required: isRequired && kind !== 'lines',
    'aria-describedby': `${id}-hint`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  }
  if (kind === 'number') {
    const limits = { min: boundOf(schema.minimum), max: boundOf(schema.maximum) }
    const step = schema.type === 'integer' ? 1 : 'any'
    return <Input {...shared} {...limits} type="number" step={step} className="max-w-48" />
  }
  const type = inputTypes.get(String(schema.format))
  if (type) return <Input {...shared} type={type} className="max-w-xs" />
  return (
    <Textarea
      {...shared}
      dir="auto"
      onKeyDown={kind === 'lines' ? undefined : submitOnEnter}
      className="min-h-9 resize-none"
    />
  )
}

function Options({ field, text, onChange, id }: FieldInputProps & { id: string }) {
  const { kind, options = [true, false], isRequired } = field
  const isMany = kind === 'choices'
  const chosen = (isMany ? [parseLoosely(text)].flat() : []).map((each) => JSON.stringify(each))
  const isChosen = (option: unknown) =>
    isMany ? chosen.includes(JSON.stringify(option)) : text === JSON.stringify(option)
  const toggled = (option: unknown) =>
    options.filter((each) => isChosen(each) !== (each === option))
  const choices = options.map((option) => ({
    label: optionLabel(option),
    checked: text !== '' && isChosen(option),
    next: JSON.stringify(isMany ? toggled(option) : option),
  }))
  if (!isMany && !isRequired) choices.push({ label: t('No answer'), checked: !text, next: '' })
  return (
    <div className="flex flex-wrap gap-x-5">
      {choices.map(({ label, checked, next }, index) => (
        <label key={index} className="flex min-h-8 items-center gap-2 wrap-anywhere">
          <input
            type={isMany ? 'checkbox' : 'radio'}
            name={id}
            required={isRequired && !isMany}
            checked={checked}
            aria-describedby={`${id}-hint`}
            onChange={() => onChange(next)}
            className="size-4 shrink-0 accent-primary"
          />
          <bdi>{label}</bdi>
        </label>
      ))}
    </div>
  )
}

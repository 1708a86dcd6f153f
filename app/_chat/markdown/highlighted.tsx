import { toJsxRuntime } from 'hast-util-to-jsx-runtime'
import { common, createLowlight } from 'lowlight'
import { memo, type ReactNode } from 'react'
import { Fragment, jsx, jsxs } from 'react/jsx-runtime'

const lowlight = createLowlight(common)

/** Past this, highlighting a block again for each delta would make the page stutter. */
const maxLength = 20_000

function Highlighted({ code, language }: { code: string; language: string }): ReactNode {
  if (code.length > maxLength || !lowlight.registered(language)) return code
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs })
}

export default memo(Highlighted)

import { Monitor, Moon, Sun } from 'lucide-react'
import { useState } from 'react'
import { remember } from '../browser-storage.ts'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { type Theme, themeChange } from './theme.ts'

function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme
  dispatchEvent(new Event(themeChange))
  remember('localStorage', 'theme', theme)
}

export function ThemeSwitch() {
  const [current, setCurrent] = useState(() => document.documentElement.dataset.theme)
  const choices = [
    { theme: 'system', label: t('System theme'), icon: Monitor },
    { theme: 'light', label: t('Light theme'), icon: Sun },
    { theme: 'dark', label: t('Dark theme'), icon: Moon },
  ] as const
  return (
    <div role="group" aria-label={t('Theme')} className="flex gap-0.5">
      {choices.map(({ theme, ...choice }) => (
        <IconButton
          key={theme}
          {...choice}
          aria-pressed={theme === current}
          className="aria-pressed:bg-accent aria-pressed:text-foreground"
          onClick={() => {
            applyTheme(theme)
            setCurrent(theme)
          }}
        />
      ))}
    </div>
  )
}

import next from 'eslint-config-next/core-web-vitals'
import nextTypeScript from 'eslint-config-next/typescript'

const config = [
  { ignores: ['.next/', 'data/', 'output/', 'storage/', 'next-env.d.ts'] },
  ...next,
  ...nextTypeScript,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'warn',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_' },
      ],
      // Matters of style, in code that was written without these rules.
      '@typescript-eslint/ban-ts-comment': 'warn',
      '@typescript-eslint/no-explicit-any': 'warn',
      '@typescript-eslint/no-require-imports': 'warn',
      'prefer-const': 'warn',
      'react/no-unescaped-entities': 'warn',
      // Images come from workflows and uploads, at sizes that Next's optimizer cannot know.
      '@next/next/no-img-element': 'off',
    },
  },
]

export default config

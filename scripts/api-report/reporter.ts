import ts from 'typescript'

export interface EntryReport {
  /** As in an export list, with `type` before what has no value. */
  names: string[]
  exported: string[]
  /** What the exported declarations refer to, and no entry point exports. */
  reached: string[]
}

/** Describes entry points. It gives each declaration once, for the first that needs it. */
export class Reporter {
  readonly #program: ts.Program
  readonly #checker: ts.TypeChecker
  readonly #public = new Set<ts.Symbol>()
  readonly #values = new Set<ts.Symbol>()
  readonly #given = new Set<ts.Symbol>()

  constructor(program: ts.Program, entries: ts.SourceFile[]) {
    this.#program = program
    this.#checker = program.getTypeChecker()
    for (const { symbol, isValue } of entries.flatMap((entry) => this.#exportsOf(entry))) {
      this.#public.add(symbol)
      if (isValue) this.#values.add(symbol)
    }
  }

  describe(entry: ts.SourceFile): EntryReport {
    const exports = this.#exportsOf(entry)
    const names = exports.map(({ name, symbol, isValue }) => {
      const specifier = symbol.name === name ? name : `${symbol.name} as ${name}`
      return isValue ? specifier : `type ${specifier}`
    })
    // A set visits what is added to it during the loop.
    const found = new Set(
      exports.map(({ symbol }) => symbol).filter((one) => !this.#given.has(one)),
    )
    for (const symbol of found) {
      this.#given.add(symbol)
      for (const used of this.#usedBy(symbol)) {
        if (!this.#public.has(used) && !this.#given.has(used)) found.add(used)
      }
    }
    const textsOf = (isPublic: boolean): string[] =>
      [...found]
        .filter((symbol) => this.#public.has(symbol) === isPublic)
        .sort(byName)
        .map((symbol) => this.#textOf(symbol))
    return { names, exported: textsOf(true), reached: textsOf(false) }
  }

  #exportsOf(entry: ts.SourceFile): { name: string; symbol: ts.Symbol; isValue: boolean }[] {
    const moduleSymbol = this.#checker.getSymbolAtLocation(entry)!
    const namespace = this.#checker.getTypeOfSymbol(moduleSymbol)
    return this.#checker
      .getExportsOfModule(moduleSymbol)
      .toSorted(byName)
      .map((alias) => ({
        name: alias.name,
        symbol: this.#resolve(alias),
        isValue: namespace.getProperty(alias.name) !== undefined,
      }))
  }

  #resolve(symbol: ts.Symbol): ts.Symbol {
    if (symbol.flags & ts.SymbolFlags.Alias) return this.#checker.getAliasedSymbol(symbol)
    return this.#checker.getExportSymbolOfSymbol(symbol)
  }

  /** The top-level statements of this package that declare a symbol. */
  #statementsOf({ declarations = [] }: ts.Symbol): ts.Node[] {
    return declarations
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter(({ parent }) => parent && ts.isSourceFile(parent) && this.#isOurs(parent))
  }

  #isOurs(file: ts.SourceFile): boolean {
    return !file.isDeclarationFile && !this.#program.isSourceFileFromExternalLibrary(file)
  }

  /** Users cannot call the constructor of a class that they get only as a type. */
  #isHidden(owner: ts.Symbol, node: ts.Node): boolean {
    if (ts.isPropertyDeclaration(node)) return ts.isPrivateIdentifier(node.name)
    return ts.isConstructorDeclaration(node) && !this.#values.has(owner)
  }

  #usedBy(owner: ts.Symbol): ts.Symbol[] {
    const used: ts.Symbol[] = []
    const visit = (node: ts.Node): void => {
      if (this.#isHidden(owner, node)) return
      const named = ts.isIdentifier(node) && this.#checker.getSymbolAtLocation(node)
      if (named) used.push(this.#resolve(named))
      node.forEachChild(visit)
    }
    this.#statementsOf(owner).forEach(visit)
    return used.filter((symbol) => this.#statementsOf(symbol).length > 0)
  }

  /** Without the paths of our own files, since moving one breaks nobody. */
  #textOf(symbol: ts.Symbol): string {
    const texts = this.#statementsOf(symbol).map((statement) => {
      const members = ts.isClassDeclaration(statement) ? statement.members : []
      const hidden = [...members].filter((member) => this.#isHidden(symbol, member))
      return hidden.reduce(
        (text, node) => text.replace(node.getFullText(), ''),
        statement.getText(),
      )
    })
    return texts
      .join('\n')
      .replace(/^export /gm, '')
      .replace(/import\(["'](\.[^"']*|flowhost[^"']*)["']\)\./g, '')
  }
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name.localeCompare(b.name, 'en')
}

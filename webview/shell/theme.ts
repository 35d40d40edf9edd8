/** The CSS colour of a theme token, such as `editor-background` or `focusBorder`. */
export function themeColor(token: string, fallback = '#808080'): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--vscode-${token}`).trim() || fallback;
}

export function isLightTheme(): boolean {
  return document.body.matches('.vscode-light, .vscode-high-contrast-light');
}

/** Gives the function that stops listening. */
export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  return () => observer.disconnect();
}

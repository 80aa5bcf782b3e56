export function element<Kind extends HTMLElement = HTMLElement>(selector: string): Kind {
  const found = document.querySelector<Kind>(selector);
  if (!found) throw new Error(`the page has no ${selector}, so it may be cut short`);
  return found;
}

export function button(text: string, act: () => void): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { textContent: text, onclick: act });
}

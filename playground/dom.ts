// The page is built from nodes and never from markup, so that a user's text stays text.

export const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const optionsOf = (choices: Record<string, string>): HTMLOptionElement[] =>
  Object.entries(choices).map(([value, text]) => new Option(text, value));

/** A screen reader speaks a live region whenever it is written, so the same text is not. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** A line under the header. The empty text takes it away. */
export const notify = (message: string): void => setText(element("notice"), message);

/** Shows the panel of whichever tab is chosen. */
export function connectTabs(list: HTMLElement): void {
  const tabs = Array.from(list.querySelectorAll<HTMLElement>("[role=tab]"));
  function choose(chosen: HTMLElement): void {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      element(tab.getAttribute("aria-controls") as string).hidden = tab !== chosen;
    }
  }
  tabs.forEach((tab, i) => {
    tab.onclick = () => choose(tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
      if (!step) return;
      const next = tabs[(i + step) % tabs.length];
      choose(next);
      next.focus();
    };
  });
  choose(tabs[0]);
}

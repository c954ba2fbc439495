// Where the reader was on a page. It is kept in the tab's history, so that going back returns there.

let scrolled = recall("scroll");

export function recall(name) {
  return history.state?.[name];
}

export function remember(name, value) {
  history.replaceState({ ...history.state, [name]: value }, "");
}

/** The browser's own attempt comes before the lists have loaded. */
export function scrollBack() {
  if (scrolled) scrollTo(0, scrolled);
  scrolled = 0;
}

for (const name of ["scrollend", "click"]) addEventListener(name, () => scrolled || remember("scroll", scrollY), { capture: true });

// Builds the DOM. A string is only ever a text node or an attribute's value, never markup.

const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit"];

function nodesOf(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

function build(element, [first, ...rest]) {
  const hasAttributes = first?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? first : {})) {
    if (name.startsWith("on")) element[name] = value;
    // Through the CSSOM, since the Content-Security-Policy forbids the attribute.
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodesOf(hasAttributes ? rest : [first, ...rest]));
  return element;
}

/** `h("p.note", {title: "…"}, "text", child)`. Children that are false or null are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return build(element, rest);
}

export function svg(tag, ...rest) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

/** Gives `parent` these children, keeping the nodes it can, so that focus and scrolling last. */
export function patch(parent, ...children) {
  const wanted = nodesOf(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((fresh, index) => {
    const key = keyOf(fresh);
    const here = () => parent.childNodes[index];
    const kept = key && [...parent.children].find((child) => keyOf(child) === key);
    // Moving a node would take its focus, so those before it go instead.
    while (kept && here() && here() !== kept) here().remove();
    const old = here();
    if (old && old.nodeName === fresh.nodeName && keyOf(old) === key) update(old, fresh);
    else parent.insertBefore(fresh, old ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function keyOf(node) {
  return node.dataset?.key;
}

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, [...fresh.childNodes]);
}

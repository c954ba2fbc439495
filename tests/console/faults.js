// What is wrong with a page's layout: text over text, text outside its box, a broken amount, or sideways scrolling.
() => {
  const SLACK = 1.5;
  const BOXES = "td, th, button, .tile, .node, .notice, .card, dialog, .side, body";
  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = [], drawn = [], clips = new Map();
  const quote = (node) => JSON.stringify(node.textContent.slice(0, 40));

  function clipOf(element) {
    if (!element) return { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    if (!clips.has(element)) {
      const above = clipOf(element.parentElement), { overflow, display } = getComputedStyle(element);
      clips.set(element, overflow === "visible" || display === "inline" ? above : within(element.getBoundingClientRect(), above));
    }
    return clips.get(element);
  }
  function within(one, other) {
    const [left, top] = ["left", "top"].map((side) => Math.max(one[side], other[side]));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.min(one[side], other[side]));
    return { left, top, right, bottom, width: right - left, height: bottom - top };
  }
  function rectsOf(node, start = 0, end = node.length) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()];
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    if (!node.data.trim() || !parent.checkVisibility() || parent.closest(".unseen, .skip, textarea, option, title")) continue;
    const box = parent.closest(BOXES).getBoundingClientRect();
    for (const rect of rectsOf(node).map((rect) => within(rect, clipOf(parent)))) {
      if (rect.width <= SLACK || rect.height <= SLACK) continue;
      // Where spaces are kept, one may hang past the end of a line.
      const slack = getComputedStyle(parent).whiteSpace === "pre-wrap" ? 9 : SLACK;
      if (rect.left < box.left - slack || rect.right > box.right + slack) faults.push(`${quote(node)} leaves its box`);
      drawn.push({ node, rect });
    }
    for (const { 0: amount, index } of parent.closest("pre, code, .text") ? [] : node.data.matchAll(/\$[\d,.]*\d/g)) {
      const lines = new Set(rectsOf(node, index, index + amount.length).map((rect) => Math.round(rect.top)));
      if (lines.size > 1) faults.push(`${amount} breaks`);
    }
  }
  drawn.sort((a, b) => a.rect.top - b.rect.top);
  for (const [index, one] of drawn.entries()) {
    for (let next = index + 1; drawn[next]?.rect.top < one.rect.bottom; next++) {
      const other = drawn[next], shared = within(one.rect, other.rect);
      const overlaps = shared.width > SLACK && shared.height > 0.4 * Math.min(one.rect.height, other.rect.height);
      if (overlaps && one.node !== other.node) faults.push(`${quote(one.node)} overlaps ${quote(other.node)}`);
    }
  }
  for (const element of [document.documentElement, root, ...root.querySelectorAll(":not(textarea, input)")]) {
    const scrolls = element === document.documentElement || /auto|scroll/.test(getComputedStyle(element).overflowX);
    if (scrolls && element.scrollWidth > element.clientWidth + 1) faults.push(`${element.localName}.${element.className} scrolls sideways`);
  }
  return [...new Set(faults)];
}

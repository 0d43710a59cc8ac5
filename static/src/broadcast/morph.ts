/**
 * Makes an element like a fresh copy of it, and keeps the nodes that it can, so
 * that a press, the focus or half-typed text survives. A node with a data-key is
 * never reused for another, so a button cannot come to mean something else.
 */
export function morph(shown: Element, fresh: Element): void {
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  const spare = new Set(shown.childNodes);
  const children = [...fresh.childNodes].map((node) => {
    const old = [...spare].find((candidate) => identity(candidate) === identity(node));
    if (!old) return node;
    spare.delete(old);
    if (old instanceof Element) morph(old, node as Element);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old;
  });
  for (const node of spare) node.remove();
  children.forEach((node, i) => {
    if (shown.childNodes[i] !== node) shown.insertBefore(node, shown.childNodes[i] ?? null);
  });
}

function identity(node: Node): string {
  return `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key : ""}`;
}

// The text of a page, with a space wherever the browser draws two of its text nodes apart.
() => {
  const SKIPPED = new Set(["SCRIPT", "STYLE", "TEMPLATE", "NOSCRIPT"]);
  const IN_LINE = /^(inline|contents|ruby$)/;
  const WORD_END = /[\p{L}\p{N}]$/u;
  const WORD_START = /^[\p{L}\p{N}]/u;
  const pieces = [];
  let last = null; // The text node before, unless a block's edge has come since.

  const box = (node, start) => {
    const range = document.createRange();
    range.setStart(node, start);
    range.setEnd(node, start + 1);
    return range.getBoundingClientRect();
  };

  const areApart = (before, after) => {
    const left = box(before, before.length - 1);
    const right = box(after, 0);
    if (!left.height || !right.height) return false;
    const gap = Math.max(right.left - left.right, left.left - right.right);
    return gap > left.height / 8 || Math.abs(right.bottom - left.bottom) > Math.max(left.height, right.height) / 5;
  };

  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE && node.length) {
      if (last && WORD_END.test(last.data) && WORD_START.test(node.data) && areApart(last, node)) pieces.push(" ");
      pieces.push(node.data);
      last = node;
    } else if (node.nodeType === Node.ELEMENT_NODE && !SKIPPED.has(node.tagName)) {
      const breaks = node.tagName === "BR" || !IN_LINE.test(getComputedStyle(node).display);
      const edge = () => {
        if (breaks) pieces.push("\n");
        if (breaks) last = null;
      };
      edge();
      for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child);
      edge();
    }
  };

  if (document.body) visit(document.body);
  return pieces.join("").toWellFormed();
}

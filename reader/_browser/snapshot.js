// The page as HTML. The extractor cannot see linked or constructed style sheets, nor lay a page out, so computed
// values and measurements are written into each element's inline style. What they mean is the extractor's to decide.
function snapshot(mostChars) {
  const MEDIA = new Set(["img", "video", "canvas", "svg", "iframe"]);
  const UNSTYLED = new Set(["head", "title", "meta", "link", "base", "script", "template", "source", "track"]);
  const SPENT = "style, noscript, meta[http-equiv=refresh i]";
  const TRANSPARENT = "rgba(0, 0, 0, 0)";
  const MOST_OVERLAP_CHECKS = 20_000_000;
  // Each is reported unless it has this, its initial value.
  const BOX_PROPERTIES = {
    opacity: "1",
    filter: "none",
    transform: "none",
    scale: "none",
    zoom: "1",
    "clip-path": "none",
    "content-visibility": "visible",
    "animation-name": "none",
    "mask-image": "none",
    "background-clip": "border-box",
    position: "static",
    clip: "auto",
  };
  const INDENT_PROPERTIES = ["text-indent", "text-align", "white-space", "padding-left"];
  // These are reported for every element that has text of its own.
  const TEXT_PROPERTIES = ["font-size", "color", "-webkit-text-fill-color"];
  const styleOf = (element, pseudo) => element.ownerDocument.defaultView.getComputedStyle(element, pseudo);
  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;
  const hasOwnText = (element) =>
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  function boxValues(element, style) {
    const values = {};
    for (const [name, initial] of Object.entries(BOX_PROPERTIES)) {
      if (style.getPropertyValue(name) !== initial) values[name] = style.getPropertyValue(name);
    }
    const parent = parentOf(element);
    const outer = styleOf(parent ?? element);
    if (style.visibility !== outer.visibility || element.style?.visibility) values.visibility = style.visibility;
    if (style.textIndent !== outer.textIndent) {
      for (const name of INDENT_PROPERTIES) values[name] = style.getPropertyValue(name);
    }
    if (parseFloat(style.transitionDuration) > 0 && /opacity|all/.test(style.transitionProperty)) {
      values["transition-property"] = style.transitionProperty;
    }
    // Where a transform leaves a box is measured, so only its scale and rotation are reported.
    if (values.transform) values.transform = values.transform.replace(/^(matrix\((?:[^,]+,){4}).*/, "$1 0, 0)");
    Object.assign(values, measurements(element, style));
    const hasSay = element.matches("[style], [hidden], [popover], dialog") || Object.keys(values).length;
    return hasSay || style.display === "none" ? { display: style.display, ...values } : values;
  }

  function measurements(element, style) {
    if (["html", "body"].includes(element.localName) || !element.getClientRects().length) return {};
    const sizeOf = (box) => ({ width: `${box.width}px`, height: `${box.height}px` });
    const isFixed = style.position === "fixed";
    const isOutside = (box) =>
      box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || (isFixed && (box.left >= innerWidth || box.top >= innerHeight));
    const box = element.getBoundingClientRect();
    const offsets = [style.left, style.top, style.marginLeft, style.marginTop];
    const isMoved = isFixed || style.transform !== "none" || style.translate !== "none" || offsets.some((each) => each[0] === "-");
    if (isMoved && isOutside(box)) {
      const contents = new Range();
      contents.selectNodeContents(element);
      const { left, top } = box;
      const place = { position: "fixed", inset: `${top + scrollY}px auto auto ${left + scrollX}px`, margin: "0" };
      if (isOutside(contents.getBoundingClientRect())) return { ...place, ...sizeOf(box), padding: "0", overflow: "clip" };
    }
    if (style.overflow === "visible" && style.contain === "none") return {};
    const { width, height } = sizeOf(box);
    return { overflow: style.overflow, contain: style.contain, width, height, "min-width": width, "min-height": height };
  }

  // The one colour that ancestors paint behind an element, or null where there may be a picture.
  function backdropOf(element) {
    if (!backdrops.has(element)) {
      const style = styleOf(element);
      const parent = parentOf(element);
      const decorated = ["::before", "::after"].some((pseudo) => styleOf(element, pseudo).content !== "none");
      let colour = style.colorScheme.includes("dark") ? null : "rgb(255, 255, 255)";
      if (decorated || style.backgroundImage !== "none" || style.backgroundClip === "text") colour = null;
      else if (style.backgroundColor !== TRANSPARENT) colour = style.backgroundColor;
      else if (parent) colour = backdropOf(parent);
      backdrops.set(element, colour);
    }
    return backdrops.get(element);
  }

  function mayOverlapPaint(element) {
    overlapChecks += painted.length;
    if (overlapChecks > MOST_OVERLAP_CHECKS || !element.getClientRects().length) return true;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return painted.some(
      ({ other, box }) =>
        box.left < right && box.right > left && box.top < bottom && box.bottom > top && !other.contains(element),
    );
  }

  function textValues(element) {
    const style = styleOf(element);
    const values = Object.fromEntries(TEXT_PROPERTIES.map((name) => [name, style.getPropertyValue(name)]));
    if (style.textShadow !== "none") values["text-shadow"] = style.textShadow;
    if (parseFloat(style.webkitTextStrokeWidth)) values["-webkit-text-stroke-width"] = style.webkitTextStrokeWidth;
    const backdrop = backdropOf(element);
    if (backdrop && !mayOverlapPaint(element)) values.background = backdrop;
    else values["background-image"] = "url()";
    return values;
  }

  // Every style is read before anything is changed, since a change restyles the page.
  const roots = [document];
  const frames = [];
  const painted = [];
  const backdrops = new Map();
  const reports = new Map();
  let overlapChecks = 0;
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (UNSTYLED.has(element.localName)) continue;
      if (element.shadowRoot) roots.push(element.shadowRoot);
      const style = styleOf(element);
      reports.set(element, boxValues(element, style));
      backdropOf(element); // Parents come first, so this never recurses far.
      if (element.localName === "iframe" && element.contentDocument?.body && element.offsetHeight > 50) {
        frames.push(element);
        roots.push(element.contentDocument);
      }
      const filled = style.backgroundImage !== "none" || style.backgroundColor !== TRANSPARENT;
      if (filled || MEDIA.has(element.localName)) painted.push({ other: element, box: element.getBoundingClientRect() });
    }
  }
  for (const [element, values] of reports) {
    if (hasOwnText(element) && !element.closest("svg, math, textarea, select")) Object.assign(values, textValues(element));
  }

  let reportedChars = 0;
  for (const [element, values] of reports) {
    const report = Object.entries(values).map(([name, value]) => `${name}:${value}!important`).join(";");
    if (!report) continue;
    element.setAttribute("style", `${element.style?.cssText ?? ""}${report}`);
    reportedChars += ` style="${report}"`.length;
  }
  for (const root of roots) root.querySelectorAll(SPENT).forEach((element) => element.remove());
  for (const frame of frames.reverse()) {
    const { body } = frame.contentDocument;
    body.querySelectorAll("a[href]").forEach((link) => link.setAttribute("href", link.href));
    body.querySelectorAll("img[src]").forEach((image) => image.setAttribute("src", image.src));
    const stand = document.createElement("div");
    stand.setAttribute("style", frame.getAttribute("style") ?? "");
    for (const child of [...body.childNodes]) if (child.localName !== "script") stand.append(child);
    frame.replaceWith(stand);
  }

  const top = document.documentElement;
  top?.setAttribute("data-computed-styles", "");
  const opening = top ? top.cloneNode(false).outerHTML.replace(/<\/html>$/, "") : "";
  const shadowRoots = roots.filter((root) => root.nodeType === Node.DOCUMENT_FRAGMENT_NODE);
  const html = `<!doctype html>${opening}${top?.getHTML({ shadowRoots }) ?? ""}`;
  return { url: location.href, html: html.length - reportedChars > mostChars ? null : html.toWellFormed() };
}

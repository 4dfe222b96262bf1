// Finds out which numbered texts are painted: the digits of each are changed, and two screenshots are compared.
({
  // Each text starts with a mark: an invisible separator and five digits. A long one also ends with it.
  collect(mostRounds, mostHeight) {
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime === Infinity) animation.pause();
      else animation.finish();
    }
    const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
    const around = (node) => (parentOf(node) ? [parentOf(node), ...around(parentOf(node))] : []);
    const scrolls = (box) =>
      /auto|scroll/.test(getComputedStyle(box).overflow) &&
      !["html", "body"].includes(box.localName) &&
      Math.min(box.clientWidth, box.clientHeight) > 1 &&
      (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const height = Math.min(Math.max(document.documentElement.scrollHeight, innerHeight), mostHeight);
    const roots = [document];
    const settled = {};
    this.rounds = [];
    for (const root of roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode()); ) {
        if (node.shadowRoot) roots.push(node.shadowRoot);
        const marks = node.nodeType === Node.TEXT_NODE ? [...node.data.matchAll(/\u2063(\d{5})/g)] : [];
        if (!marks.length) continue;
        const number = Number(marks[0][1]);
        const boxes = around(node);
        let rects = marks.flatMap(({ index }) => {
          const range = new Range();
          range.setStart(node, index + 1);
          range.setEnd(node, index + 6);
          return [...range.getClientRects()].map((rect) => rect.toJSON());
        });
        const holder = boxes.find((box) => getComputedStyle(box).display !== "contents");
        const isFixed = boxes.some((box) => getComputedStyle(box).position === "fixed");
        const isScrolled = boxes.some(scrolls);
        rects = rects.filter((rect) => rect.right > 0 && rect.bottom > 0 && rect.height > 3);
        if (isFixed) rects = rects.filter((rect) => rect.left < innerWidth && rect.top < innerHeight);
        const isDrawn = holder?.checkVisibility({ opacityProperty: true });
        if (boxes.some((box) => box.localName === "details" && !box.open) && !isDrawn) settled[number] = "undecided";
        else if (!isDrawn || parseFloat(getComputedStyle(boxes[0]).fontSize) <= 2) settled[number] = "unpainted";
        else if (!rects.length) settled[number] = isScrolled ? "undecided" : "unpainted";
        else if (rects.every((rect) => rect.left >= innerWidth || rect.top >= height)) settled[number] = "undecided";
        else {
          // Texts that lie on each other are changed in different rounds.
          const isFree = (round) => !round.some((other) => other.rects.some((a) => rects.some((b) => overlap(a, b))));
          if (!this.rounds.some(isFree) && this.rounds.length < mostRounds) this.rounds.push([]);
          const round = this.rounds.find(isFree);
          if (round) round.push({ node, number, rects, isScrolled });
          else settled[number] = "undecided";
        }
      }
    }
    return { settled, height, rounds: this.rounds.map((round) => round.map(({ node, ...probe }) => probe)) };
  },

  // Digits are all of one width, so nothing moves. A second call changes them back.
  change(round) {
    const shifted = (mark) => mark.replace(/\d/g, (digit) => (Number(digit) + 5) % 10);
    for (const { node } of this.rounds[round]) node.data = node.data.replace(/\u2063\d{5}/g, shifted);
  },

  // For each text, in how many rows and columns of pixels the two pictures differ plainly, and their greatest difference.
  async compare(pictures, probes) {
    const [before, after] = await Promise.all(
      pictures.map(async (picture) => {
        const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
        const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
        context.drawImage(bitmap, 0, 0);
        return context;
      }),
    );
    return probes.map(({ rects }) => {
      const [rows, columns] = [new Set(), new Set()];
      let contrast = 0;
      for (const rect of rects) {
        const area = [rect.left, rect.top + 1, Math.min(rect.width, 2000) + 1, Math.min(rect.height, 2000) - 2];
        const [old, now] = [before, after].map((context) => context.getImageData(...area));
        old.data.forEach((channel, at) => {
          const difference = Math.abs(channel - now.data[at]);
          contrast = Math.max(contrast, difference);
          if (difference < 30) return;
          rows.add(Math.floor(at / 4 / old.width));
          columns.add(Math.floor(at / 4) % old.width);
        });
      }
      return { extent: Math.min(rows.size, columns.size), contrast };
    });
  },
})

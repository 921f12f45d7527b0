// Looks over whatever is on top of the screen, and lists its flaws. The page must be in the made-up language.

window.proofread = async (allowed) => {
  // Observers are told in the order of their making, so by then each platform has sized its coordinates.
  await new Promise((go) => {
    const last = new ResizeObserver(() => go(last.disconnect()));
    last.observe(document.documentElement);
  });
  const layer = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });
  const parts = [layer, ...layer.querySelectorAll("*")].filter(shown);
  const texts = parts.flatMap((part) => [...part.childNodes].filter((node) => node instanceof Text));
  const labels = parts.flatMap((part) =>
    ["aria-label", "aria-valuetext", "title", "placeholder", "alt"].map((name) => part.getAttribute(name) ?? ""),
  );

  // Every letter of the made-up language has an accent.
  const english = [...texts.map((text) => text.data), ...labels].filter((text) =>
    /[A-Za-z]{2}/.test(text.replace(new RegExp(allowed, "g"), "")),
  );

  const outside = (inner, outer, axis) =>
    axis === "x"
      ? inner.left < outer.left - 1 || inner.right > outer.right + 1
      : inner.top < outer.top - inner.height / 4 || inner.bottom > outer.bottom + inner.height / 4;

  /** A text may leave neither its button nor a box that clips it. What scrolls by design can be reached. */
  function cutOff(text) {
    const range = new Range();
    range.selectNodeContents(text);
    const lines = [...range.getClientRects()];
    const axes = new Set(["x", "y"]);
    for (let box = text.parentElement; box; box = box === layer ? null : box.parentElement) {
      if (box.matches("#sheet-body, #alerts, #confirm")) axes.delete("y");
      if (box.matches(".toast")) return lines.some((line) => outside(line, box.getBoundingClientRect(), "x"));
      if (box.matches(".roomy, .zoomed")) return false;
      const bounds = box.matches("body, button, .button, .seat") || getComputedStyle(box).overflow !== "visible";
      const frame = box.getBoundingClientRect();
      if (bounds && lines.some((line) => [...axes].some((axis) => outside(line, frame, axis)))) return true;
    }
    return false;
  }

  function brokenWord(text) {
    return [...text.data.matchAll(/\p{L}+/gu)].some(({ 0: word, index }) => {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      return new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size > 1;
    });
  }

  // A name too long for its seat ends in dots, and an address has no place to break.
  const read = texts.filter((text) => text.data.trim() && !text.parentElement.closest(".unseen, .name, .address"));
  const small = parts
    .filter((part) => part.matches("button, a, input, select, [role=button]") && !part.closest("#platform"))
    .filter((part) => {
      const { width, height } = (part.closest("label") ?? part).getBoundingClientRect();
      return Math.min(width, height) < 43.9;
    });
  const pixels = (part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1);
  const tiny = texts
    .filter((text) => text.data.trim() && !text.parentElement.closest(".unseen"))
    .filter((text) => pixels(text.parentElement) < 11.9);
  return [
    ...tiny.map((text) => `under 12 px: ${text.data}`),
    ...english.map((text) => `English: ${text}`),
    ...read.filter(cutOff).map((text) => `cut off: ${text.data}`),
    ...read.filter(brokenWord).map((text) => `broken word: ${text.data}`),
    ...small.map((part) => `under 44 px: ${part.outerHTML.slice(0, 120)}`),
  ];
};

// Defines `misfits()`, which lists what a player cannot see or read on the screen as it is now.
// It checks every text, card and control: see fit.py.
window.misfits = () => {
  const SLACK = 1;
  const SMALLEST_TEXT = 8.5;
  const FINGER = 24;
  // Decoration, text for screen readers, and what appears over the screen for only a moment.
  const IGNORED = ".felt, .fan, .unseen, .effects, .bubble, .notice, [hidden], svg *, script";
  const CONTROLS = "button, a.button, input, summary";
  // Chinese prose may wrap anywhere, but a label may not.
  const LABELS = "th, .button, .tag, .name, .role";

  const isPhone = Math.min(innerWidth, innerHeight) < 520;
  const faults = new Set();
  const report = (element, fault) => {
    const owner = element.closest(".card")?.closest("[aria-label]") ?? element;
    const text = (owner.ariaLabel || owner.textContent).slice(0, 30);
    faults.add(`${nameOf(owner)} "${text}" ${fault}`);
  };
  const nameOf = (element) => [element.localName, ...element.classList].join(".");
  const sides = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
  const meet = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const hasArea = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
  const isOutside = (box, frame) =>
    box.left < frame.left - SLACK ||
    box.right > frame.right + SLACK ||
    box.top < frame.top - SLACK ||
    box.bottom > frame.bottom + SLACK;

  /** The parts to check, and everything that paints and so could cover one. */
  const [parts, painted] = [[], []];
  const root = document.documentElement;
  const view = { left: 0, top: 0, right: root.clientWidth, bottom: innerHeight };
  const page = { ...view, top: -scrollY, bottom: root.scrollHeight - scrollY };
  const range = document.createRange();

  /**
   * `reach` is the box that scrolling can bring into view, `shown` is the box that is in view now,
   * and `backing` is the nearest box with a background, which its text should stay inside.
   */
  function visit(element, outer) {
    if (element.matches(IGNORED)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden") return;
    const box = sides(element.getBoundingClientRect());
    const here = { ...outer, element };
    if (style.position === "fixed") Object.assign(here, { reach: view, shown: view, fixed: true });
    // All that is on a table's screen must be in view without scrolling.
    if (element.matches(".screen, .reading")) here.reach = meet(here.shown, view);
    const paints = style.backgroundImage !== "none" || !style.backgroundColor.endsWith(", 0)");
    if (paints || element.matches("svg, img")) painted.push({ ...here, box });
    if (element.matches(CONTROLS) && !element.matches(".hand *")) parts.push({ ...here, box });
    if (element.matches(".card")) return visitCard(element, box, here);

    const inner = { ...here, backing: paints ? box : here.backing };
    if (style.overflowX !== "visible" && element !== document.body) {
      inner.shown = meet(here.shown, box);
      inner.reach = meet(here.reach, box);
      if (style.overflowY === "auto" && element.scrollHeight > element.clientHeight + SLACK) {
        if (!style.backgroundAttachment.includes("local")) report(element, "scrolls with no sign");
        if (isOutside(box, here.reach) || element.clientHeight < 20) report(element, "is cut off");
        const top = box.top - element.scrollTop;
        inner.reach = { ...inner.reach, top, bottom: top + element.scrollHeight + 2 };
        inner.backing = undefined;
      }
      // A name may end in dots, if enough of it is left. No figure or button may.
      inner.shortened = style.textOverflow === "ellipsis" && !element.closest(".score, .button");
      const isStub = element.scrollWidth > element.clientWidth + SLACK && element.clientWidth < 3 * parseFloat(style.fontSize);
      if (inner.shortened && isStub && !element.closest("h1")) report(element, "is too short");
    }
    const folded = element.matches("details:not([open])");
    for (const child of folded ? [element.firstElementChild] : element.childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child, inner);
      else if (child.nodeType === Node.TEXT_NODE && child.data.trim()) visitText(child, style, inner);
    }
  }

  /** Cards overlap, so only the corner with the rank must show, or in a hand a finger's width. */
  function visitCard(card, box, here) {
    const rank = card.querySelector(".rank, .joker");
    if (!rank) return parts.push({ ...here, box: { ...box, right: box.left + 3 } });
    const corner = sides(rank.getBoundingClientRect());
    const size = parseFloat(getComputedStyle(rank).fontSize);
    if (rank.matches(".rank") && size < SMALLEST_TEXT) report(card, "is too small to read");
    if (rank.matches(".joker, .ten")) corner.right = corner.left + (corner.right - corner.left) * 0.8;
    corner.bottom = Math.min(corner.bottom, corner.top + (box.right - box.left) / 2);
    corner.left = Math.max(corner.left, box.left);
    parts.push({ ...here, box: corner });
    if (isOutside(box, here.reach)) report(card, "is cut off");
    if (card.matches(".hand:enabled *") && isPhone)
      parts.push({ ...here, box: { ...box, right: box.left + FINGER, bottom: box.top + FINGER } });
  }

  function visitText(text, style, here) {
    range.selectNodeContents(text);
    const lines = [...range.getClientRects()];
    const size = parseFloat(style.fontSize);
    if (size < SMALLEST_TEXT) report(here.element, "is too small to read");
    for (const { left, right, top, bottom } of lines) {
      // A line's box is taller than its letters.
      const margin = Math.max(0, bottom - top - 0.75 * size) / 2;
      let box = { left, right, top: top + margin, bottom: bottom - margin };
      if (here.shortened) box = { ...meet(box, here.shown), top: box.top, bottom: box.bottom };
      if (here.backing && isOutside(box, here.backing)) report(here.element, "spills out");
      parts.push({ ...here, box });
      painted.push({ ...here, box, isText: true });
    }
    if (lines.length < 2) return;
    const words = here.element.closest(LABELS)
      ? /[\p{L}\d]+/gu
      : /[\p{sc=Latin}\d]+([,.]\d+)*/gu;
    // A longer word is a hash or a code, which has to wrap.
    for (const { 0: word, index } of text.data.matchAll(words)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const tops = new Set([...range.getClientRects()].map(({ top }) => top));
      if (word.length < 24 && tops.size > 1) report(here.element, `breaks inside "${word}"`);
    }
  }

  /** Returns whether `other` is drawn over `part` at the middle of `overlap`. */
  function isOver(other, part, overlap) {
    const [mine, theirs] = [part.element, other.element];
    // A radio button may be drawn by its label.
    if ((mine.matches("[type=radio]") ? mine.parentElement : mine).contains(theirs)) return false;
    if (other.isText) return true;
    if (theirs.contains(mine)) return false;
    // Most overlaps are between the cards of one hand or play, where a later card is on top.
    const pile = mine.closest(".cards, .hand");
    // On a large screen the hand is a fan, and the boxes of its tilted cards say little.
    if (pile?.contains(theirs))
      return (isPhone || !pile.matches(".hand")) && mine.compareDocumentPosition(theirs) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (getComputedStyle(theirs).pointerEvents === "none") return true;
    const [x, y] = [(overlap.left + overlap.right) / 2, (overlap.top + overlap.bottom) / 2];
    const stack = document.elementsFromPoint(x, y);
    const depth = stack.indexOf(theirs);
    return depth < 0 ? !stack.length : !stack.slice(0, depth).includes(mine);
  }

  // A dialog is meant to cover the screen, and a result the board.
  const dialog = [...document.querySelectorAll("dialog[open]")].slice(-1);
  const result = document.querySelector(".result") && document.querySelectorAll(".toolbar, .bar, .result");
  const start = { reach: result ? view : page, shown: page };
  for (const top of dialog.length ? dialog : (result ?? [document.body])) visit(top, start);

  if (root.scrollWidth > root.clientWidth + SLACK) faults.add("the page scrolls sideways");
  for (const one of painted) one.box = meet(one.box, one.shown);
  for (const part of parts) {
    if (isOutside(part.box, part.reach)) report(part.element, "is cut off");
    const box = meet(part.box, part.shown);
    for (const other of painted) {
      const { top, bottom, left, right } = other.box;
      if (top >= box.bottom || bottom <= box.top || left >= box.right || right <= box.left) continue;
      if (other.element === part.element) continue;
      const overlap = meet(box, other.box);
      if (!hasArea(overlap)) continue;
      // The page can scroll a part out from under a bar that is fixed to the window's foot.
      const clears = box.bottom - (page.bottom - view.bottom) <= other.box.top;
      if ((other.fixed && !part.fixed && clears) || (part.fixed && !other.fixed)) continue;
      if (isOver(other, part, overlap))
        report(part.element, `is covered by ${nameOf(other.element)}`);
    }
  }
  return [...faults];
};

/** Returns the misfits in this language and then in the other, which the page is left in. */
window.misfitsInBothLanguages = async () => {
  const inLanguage = () => misfits().map((fault) => `${document.documentElement.lang}: ${fault}`);
  const found = inLanguage();
  // A few screens have no language button, but that of an earlier screen still works.
  window.languageButton = document.querySelector(".language") ?? window.languageButton;
  languageButton.click();
  // The page is drawn again in microtasks, which all run before a message arrives.
  await new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  return [...found, ...inLanguage()];
};

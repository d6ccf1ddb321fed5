// Moves the cards on the table from where they were to where they are now.

const MILLISECONDS_TO_SLIDE = 520;
/** The cards set off one after another, over this long. */
const MILLISECONDS_TO_SET_OFF = 260;

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export function slide(table: HTMLElement, redraw: () => void): void {
  if (prefersStillness()) return redraw();
  const before = measure(table);
  redraw();
  const after = measure(table);
  let order = 0;
  for (const [identity, now] of after) {
    const delay = (MILLISECONDS_TO_SET_OFF * order++) / after.size;
    const timing: KeyframeAnimationOptions = {
      duration: MILLISECONDS_TO_SLIDE,
      delay,
      easing: "ease-in-out",
      fill: "backwards",
    };
    now.card.animate(keyframes(before.get(identity), now), timing);
  }
  for (const [identity, gone] of before) if (!after.has(identity)) fadeAway(gone, table);
}

interface Measured {
  card: HTMLElement;
  box: DOMRect;
}

function measure(table: HTMLElement): Map<string | undefined, Measured> {
  const cards = table.querySelectorAll<HTMLElement>(".card:not(.leaving)");
  return new Map(Array.from(cards, (card) => [card.dataset.id, { card, box: card.getBoundingClientRect() }]));
}

function keyframes(was: Measured | undefined, now: Measured): Keyframe[] {
  if (!was)
    return [
      { opacity: 0, scale: 0.8 },
      { opacity: 1, scale: 1 },
    ];
  const across = was.box.x + was.box.width / 2 - (now.box.x + now.box.width / 2);
  const down = was.box.y + was.box.height / 2 - (now.box.y + now.box.height / 2);
  const hasTurned = was.card.dataset.facing !== now.card.dataset.facing;
  return [
    {
      translate: `${across}px ${down}px`,
      scale: was.box.height / now.box.height,
      rotate: hasTurned ? "y 90deg" : "y 0deg",
    },
    { translate: "0 0", scale: 1, rotate: "y 0deg" },
  ];
}

function fadeAway({ card, box }: Measured, table: HTMLElement): void {
  const frame = table.getBoundingClientRect();
  card.classList.add("leaving");
  card.setAttribute("aria-hidden", "true");
  card.style.setProperty("--size", `${box.width}px`);
  card.style.left = `${box.left - frame.left + table.scrollLeft}px`;
  card.style.top = `${box.top - frame.top + table.scrollTop}px`;
  table.prepend(card);
  const fading = card.animate([{ opacity: 1 }, { opacity: 0 }], MILLISECONDS_TO_SLIDE / 2);
  fading.addEventListener("finish", () => card.remove());
}

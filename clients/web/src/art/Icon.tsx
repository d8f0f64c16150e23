// Draws the icons of buttons and labels.

const STROKES = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  down: "M5 9l7 7 7-7",
  undo: "M9 5 4 10l5 5M4 10h11a5 5 0 0 1 0 10h-4",
  erase: "M9 5h12v14H9l-6-7ZM12 9.5l5 5M17 9.5l-5 5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 21 21",
  bars: "M4 4v16M8 7h6M8 12h12M8 17h9",
  play: "M8 5v14l11-7Z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 13l4.5 4.5L19 7",
  dash: "M7 12h10",
  plus: "M12 5v14M5 12h14",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 11v5M12 8v.01",
  smile: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM8.5 14q3.5 4 7 0M9 10v.01M15 10v.01",
  robot:
    "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3ZM12 8V4M9 13v1M15 13v1",
  counter: "M4 5h16v14H4ZM4 12h16M9.3 5v14M14.7 5v14",
  shield: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6ZM9 12l2 2 4-4",
  chart: "M4 4v16h16M7 15l4-5 3 3 5-7",
  sound: "M4 10v4h3l5 4V6l-5 4ZM16 9q2.5 3 0 6M18.5 6.5q4.5 5.5 0 11",
  mute: "M4 10v4h3l5 4V6l-5 4ZM16 10l5 4M21 10l-5 4",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  lock: "M6 11h12v9H6ZM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  coin: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM9.5 9.5h5v5h-5Z",
  tea: "M4 10h13v4a6 6 0 0 1-6 6h-1a6 6 0 0 1-6-6ZM17 11h1a3 3 0 0 1 0 6h-2M8 4v3M13 4v3",
  trophy: "M7 4h10v5a5 5 0 0 1-10 0ZM7 6H4q0 5 3.5 5M17 6h3q0 5-3.5 5M12 14v6M8 20h8",
  peak: "M2 20 9 8l4 7 3-4 6 9ZM9 8V3l4 1.5L9 6",
};

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}

// Ignores the second click of a double click. The first click may have made a new button appear,
// and the second click would press it by accident.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 30;

export function ignoreDoubleClicks(): void {
  let byTouch = false;
  let last: MouseEvent | undefined;
  const onPointer = ({ pointerType }: PointerEvent) => {
    byTouch = pointerType === "touch";
  };
  // `detail` counts the clicks of a double click, but some browsers do not count taps there.
  const isRepeat = (click: MouseEvent) =>
    byTouch && last && click.detail
      ? click.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
        Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < DOUBLE_TAP_PIXELS
      : click.detail > 1;
  const onClick = (click: MouseEvent) => {
    if (isRepeat(click) && (click.target as Element).closest("a, button:not([data-repeats])")) {
      click.preventDefault();
      click.stopPropagation();
    }
    last = click;
  };
  addEventListener("pointerdown", onPointer, { capture: true });
  addEventListener("click", onClick, { capture: true });
}

// Ignores the second click of a double click, which could press a button that the first click made
// appear.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 30;

export function ignoreDoubleClicks(): void {
  let byTouch = false;
  let last: MouseEvent | undefined;
  const onPointer = ({ pointerType }: PointerEvent) => {
    byTouch = pointerType === "touch";
  };
  // Browsers count mouse clicks in `detail`, but not all of them count taps.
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

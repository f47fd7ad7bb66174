// The explorer by keyboard: a cross that the arrows move, and that can hold a point.
const KEYS =
  "N and P pick the next and previous point. The arrows move it, or else the cross (Shift: faster). " +
  "Enter lets it go, or clicks at the cross (Shift: the other class). Delete removes it.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = { slow: 4, fast: 20 }; // in the canvas's units

/**
 * Act on one key, and return whether it was ours.
 *
 * `plot` has the `points`, the one that is `held`, the `cross` in the scene's coordinates, and the edits that the
 * pointer also makes.
 */
function pressKey({ key, shiftKey }, plot) {
  const turn = { n: 1, p: -1 }[key.toLowerCase()];
  if (turn) {
    const fromLeft = plot.points.toSorted((a, b) => a[0] - b[0]);
    const now = plot.held ? fromLeft.indexOf(plot.held) : Math.min(0, -turn);
    plot.held = fromLeft.at((now + turn) % fromLeft.length);
  } else if (key in ARROWS) {
    const stride = shiftKey ? STRIDE.fast : STRIDE.slow;
    const [u, v] = plot.layout.toCanvas(...plot.cross);
    const [du, dv] = ARROWS[key];
    plot.cross = plot.locate(u + stride * du, v + stride * dv).place;
    if (plot.held) plot.move(plot.cross);
  } else if (key === "Enter") {
    if (plot.held) plot.held = undefined;
    else plot.press(plot.locate(...plot.layout.toCanvas(...plot.cross)), shiftKey);
  } else if (key === "Delete" || key === "Backspace") {
    plot.remove(plot.held ?? plot.locate(...plot.layout.toCanvas(...plot.cross)).nearest);
  } else {
    return false;
  }
  if (plot.held) plot.cross = plot.held.slice(0, 2);
  return true;
}

/** Where the keyboard is, for a screen reader. */
function describeCross({ held, cross, layout }, scene) {
  const [u, v] = layout.toCanvas(...cross);
  const across = Math.round((100 * (u - layout.left)) / PLOT.width);
  const up = Math.round(100 - (100 * (v - PLOT.top)) / PLOT.height);
  const what = held ? `A point of ${scene.names[held[2] > 0 ? 0 : 1]}` : "The cross";
  return `${what}, ${across}% across and ${up}% up.`;
}
